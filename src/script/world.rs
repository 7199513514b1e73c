//! All that a script can reach: the event at hand, and its own state.

use std::mem;

use rhai::Dynamic;

use super::convert::Spellings;
use super::fault::{Fallible, halt};
use super::handle::{Handle, Side, Site};
use super::tree::{Notes, Tree};
use crate::event::Event;
use crate::json::{Breach, Document, Kind, Mark, NodeId, Value};
use crate::pseudonym::Key;

/// How large `this` may grow, unless events may be larger still.
const STATE_SIZE: usize = 64 << 20;

pub(super) struct World {
    /// The runner's while `apply` runs. At other times it is a blank, with room for what `init` and `close` parse.
    pub event: Event,
    /// What `event.data` means inside a block.
    pub frame: Option<NodeId>,
    pub is_dropped: bool,
    pub key: Option<Key>,
    pub spellings: Spellings,
    event_notes: Notes,
    state: State,
}

struct State {
    document: Document,
    notes: Notes,
    root: NodeId,
    empty: Mark,
    /// As of the last time that garbage was collected.
    size: usize,
}

impl World {
    pub fn new(key: Option<Key>, max_event_size: usize) -> Self {
        let limit = max_event_size.max(STATE_SIZE);
        let mut event = Event::new(Document::new(limit));
        let blank = event.document.add(Value::EMPTY_OBJECT);
        event.set_root(blank);
        let mut document = Document::new(limit);
        let (empty, root) = (document.mark(), document.add(Value::EMPTY_OBJECT));
        Self {
            event,
            frame: None,
            is_dropped: false,
            key,
            spellings: Spellings::default(),
            event_notes: Notes::default(),
            state: State { document, notes: Notes::default(), root, empty, size: 0 },
        }
    }

    /// Trades events with the runner, before a call and again after it.
    pub fn exchange(&mut self, event: &mut Event) {
        mem::swap(&mut self.event, event);
    }

    #[inline]
    pub fn tree(&mut self, side: Side) -> Tree<'_> {
        match side {
            Side::Event => Tree { document: &mut self.event.document, notes: &mut self.event_notes },
            Side::State => Tree { document: &mut self.state.document, notes: &mut self.state.notes },
        }
    }

    #[inline]
    pub fn document(&self, side: Side) -> &Document {
        match side {
            Side::Event => &self.event.document,
            Side::State => &self.state.document,
        }
    }

    pub fn root(&self, side: Side) -> Site {
        Site { side, node: if side == Side::Event { self.event.root() } else { self.state.root } }
    }

    #[inline]
    pub fn kind(&self, site: Site) -> Kind {
        self.document(site.side).kind(site.node)
    }

    /// The node that a value refers to, if it is a handle.
    #[inline]
    pub fn site(&mut self, value: &Dynamic) -> Option<Site> {
        let Handle { site: Site { side, node }, age } = Handle::of(value)?;
        Some(Site { side, node: self.tree(side).follow(node, age) })
    }

    /// About how many bytes there are to work on beside the input.
    pub fn size(&self) -> usize {
        self.event.document.spent() + self.state.size + self.state.document.spent()
    }

    /// A document ignores edits once it is past a limit, so the script must not go on.
    #[inline]
    pub fn check_limits(&self) -> Fallible<()> {
        match (self.event.document.breach(), self.state.document.breach()) {
            (None, None) => Ok(()),
            (Some(breach), _) | (_, Some(breach @ Breach::Steps)) => Err(halt(breach)),
            (_, Some(Breach::Depth)) => Err(halt("`this` nests deeper than the limit")),
            (_, Some(Breach::Size(limit) | Breach::Copying(limit))) => {
                Err(halt(format!("`this` is larger than the limit of {limit} bytes; see --max-event-size")))
            }
        }
    }

    /// Ends a call. No handle is left, so nodes may be forgotten and renumbered.
    pub fn settle(&mut self) {
        const SLACK: usize = 1 << 20;
        self.tree(Side::Event).settle();
        self.tree(Side::State).settle();
        self.event_notes.forget_nodes();
        self.spellings.clear();
        let State { document, notes, root, empty, size } = &mut self.state;
        if document.spent() > 2 * *size + SLACK && document.breach().is_none() {
            *root = document.collect_garbage(*root, *empty);
            *size = document.value(*root).size();
            notes.forget_nodes();
        }
    }
}
