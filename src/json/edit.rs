//! The ways to change a document, and the budget that keeps the cost of changes bounded.

use std::mem;

use super::document::{Breach, Document, MOST_COPIES, Mark};
use super::name::{HEAD, Name};
use super::node::{Kind, List, Node, NodeId, Span, State, Value};
use super::reach::Reach;
use super::scan::{Index, Input, Scanner};
use super::{Builder, MAX_DEPTH};

/// The room that a list gets beyond half its length when it moves, so that a few new members move it only once.
const SPARE_LINKS: [NodeId; 4] = [NodeId::NONE; 4];

/// A name's colon, and padding so that its head can be loaded whole.
const AFTER_NAME: [u8; HEAD] = [b':'; HEAD];

impl Document {
    /// Charges for memory or copying, and says whether the event may go on. The budget is several
    /// times the size limit, because replaced values are not freed before the next rewind.
    #[inline]
    pub fn spend(&mut self, bytes: usize) -> bool {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent > MOST_COPIES * self.limit + (1 << 20) {
            self.breach.get_or_insert(Breach::Copying(self.limit));
        }
        self.breach.is_none()
    }

    /// How many more values a search may visit. A few passes over the event always fit.
    #[inline]
    pub fn steps_left(&self) -> usize {
        (self.limit / 4 + 8 * self.index.nodes.len() + (1 << 20)).saturating_sub(self.steps)
    }

    /// Charges for a search, and says whether the event may go on.
    #[inline]
    pub fn take_steps(&mut self, steps: usize) -> bool {
        if steps > self.steps_left() {
            self.breach.get_or_insert(Breach::Steps);
        }
        self.steps = self.steps.saturating_add(steps);
        self.breach.is_none()
    }

    /// Gives the next command its own allowance of steps.
    #[inline]
    pub fn renew_steps(&mut self) {
        self.steps = 0;
    }

    /// Marks the event as too large.
    pub fn refuse_size(&mut self) {
        self.breach.get_or_insert(Breach::Size(self.limit));
    }

    /// Stores text that the caller knows to be one valid, compact value.
    #[inline]
    pub fn store(&mut self, json: &[u8]) -> Value {
        if json.len() > self.limit {
            self.refuse_size();
        }
        if !self.spend(json.len()) {
            return Value::NULL;
        }
        let start = self.text.len();
        self.text.extend_from_slice(json);
        Value::new(Kind::of(json), Span::new(start, self.text.len()))
    }

    pub fn store_string(&mut self, text: &str) -> Value {
        self.build(|_, out| out.string(text))
    }

    /// Stores what a builder holds, and empties it.
    #[inline]
    pub fn store_built(&mut self, built: &mut Builder) -> Value {
        if built.overflowed() {
            self.refuse_size();
        }
        let value = self.store(built.json());
        built.clear();
        value
    }

    /// Stores the value that `write` builds.
    pub fn build(&mut self, write: impl FnOnce(&Self, &mut Builder)) -> Value {
        let mut out = Builder::reusing(mem::take(&mut self.scratch), self.limit);
        write(self, &mut out);
        let value = self.store_built(&mut out);
        self.scratch = out.into_buffer();
        value
    }

    /// The node's value as it is now. This is free unless something under the node was edited.
    #[inline]
    pub fn value(&mut self, id: NodeId) -> Value {
        self.unedited(id).unwrap_or_else(|| self.edited_value(id))
    }

    #[inline(never)]
    fn edited_value(&mut self, id: NodeId) -> Value {
        self.build(|document, out| out.node(document, id))
    }

    /// Frees all that was made since `mark`, except for the value at `root`, which gets a new node.
    pub fn collect_garbage(&mut self, root: NodeId, mark: Mark) -> NodeId {
        let mut out = Builder::reusing(mem::take(&mut self.scratch), self.limit);
        out.node(self, root);
        self.rewind(mark);
        let value = self.store_built(&mut out);
        (self.scratch, self.spent) = (out.into_buffer(), 0);
        self.add(value)
    }

    /// A new node that holds the value and has no parent.
    #[inline]
    pub fn add(&mut self, value: Value) -> NodeId {
        self.index.push(Node::new(value.kind, value.span()))
    }

    /// Replaces the node's value. Its former children are left with no parent.
    #[inline]
    pub fn set(&mut self, id: NodeId, value: Value) {
        if !self.spend(value.size()) {
            return;
        }
        self.check_depth(id, value);
        let Index { nodes, links, .. } = &mut self.index;
        let old = nodes[id.index()];
        if old.state != State::Folded {
            links[old.children.range()].iter().for_each(|child| nodes[child.index()].parent = NodeId::NONE);
        }
        let Node { key, name_length, parent, .. } = old;
        nodes[id.index()] = Node { key, name_length, parent, ..Node::new(value.kind, value.span()) };
        self.mark_edited(parent);
    }

    #[inline]
    fn check_depth(&mut self, id: NodeId, value: Value) {
        if value.kind.is_container() && !self.fits_depth(id, value) {
            self.breach.get_or_insert(Breach::Depth);
        }
    }

    fn fits_depth(&mut self, id: NodeId, value: Value) -> bool {
        let (depth, json) = (self.depth(id), &self.text[value.span().range()]);
        let room = MAX_DEPTH.saturating_sub(depth);
        if json.len() / 2 <= room || memchr::memchr2_iter(b'{', b'[', json).nth(room).is_none() {
            return true;
        }
        let input = Input::new(json, &mut self.stops);
        Scanner::new(input, 0, 0, &mut self.scratch, &mut self.index, &Reach::NOTHING)
            .skip(value.kind, depth)
            .is_ok()
    }

    /// Adds a member at the end of an object, or with no name an element at the end of an array.
    pub fn append(&mut self, container: NodeId, name: Option<&Name<'_>>, value: Value) -> NodeId {
        let node = Node::new(value.kind, value.span());
        if !self.spend(size_of::<Node>() + name.map_or(0, |name| name.len()) + value.size()) {
            return self.index.push(node);
        }
        let node = name.map_or(node, |name| self.named(node, name));
        let id = self.index.push(node);
        self.adopt(container, id);
        self.check_depth(id, value);
        id
    }

    /// Makes the input the only member of a new object, which does not count toward its depth.
    #[inline]
    pub fn wrap(&mut self, input: NodeId, name: &Name<'_>) -> NodeId {
        self.index.links.push(input);
        let children = Span::new(self.index.links.len() - 1, self.index.links.len());
        let wrapper = Node {
            children,
            state: State::Edited,
            list: List::Changed,
            ..Node::new(Kind::Object, Span::default())
        };
        self.wrapper = self.index.push(wrapper);
        *self.node_mut(input) = self.named(Node { parent: self.wrapper, ..*self.node(input) }, name);
        self.wrapper
    }

    /// Makes a node that has no parent the last child of a container.
    #[inline]
    pub fn adopt(&mut self, container: NodeId, id: NodeId) {
        self.open(container);
        let Index { nodes, links, .. } = &mut self.index;
        let node = &mut nodes[container.index()];
        let mut children = node.children.range();
        match links.get_mut(children.end) {
            Some(spare) if *spare == NodeId::NONE => *spare = id,
            Some(_) => {
                let start = links.len();
                links.extend_from_within(children);
                children = start..links.len();
                self.spent += size_of_val(&links[children.clone()]);
                links.push(id);
                (0..=children.len() / 8).for_each(|_| links.extend_from_slice(&SPARE_LINKS));
            }
            None => links.push(id),
        }
        (node.children, node.list) = (Span::new(children.start, children.end + 1), List::Changed);
        nodes[id.index()].parent = container;
        self.mark_edited(container);
    }

    pub fn rename(&mut self, member: NodeId, name: &Name<'_>) {
        if self.spend(name.len()) {
            *self.node_mut(member) = self.named(*self.node(member), name);
            if let Some(parent) = self.parent(member) {
                let list = &mut self.node_mut(parent).list;
                *list = List::Changed.max(*list);
                self.mark_edited(parent);
            }
        }
    }

    #[inline(always)]
    fn named(&mut self, node: Node, name: &Name<'_>) -> Node {
        let start = self.text.len();
        name.write(&mut self.text);
        let key = Span::new(start, self.text.len());
        self.index.has_escaped_name |= key.len() != name.len() + 2;
        self.text.extend_from_slice(&AFTER_NAME);
        Node { key, name_length: name.short_length, ..node }
    }

    /// Takes the node out of its container, in constant time.
    #[inline]
    pub fn remove(&mut self, id: NodeId) {
        if let Some(parent) = self.parent(id) {
            self.node_mut(id).parent = NodeId::NONE;
            self.node_mut(parent).list = List::Holed;
            self.mark_edited(parent);
        }
    }

    /// Takes a child out of an open container and closes the gap at once, which at either end takes constant time.
    pub fn remove_at(&mut self, container: NodeId, position: usize) {
        let Index { nodes, links, .. } = &mut self.index;
        let node = &mut nodes[container.index()];
        let (children, id) = (node.children.range(), links[node.children.range().start + position]);
        if position == 0 {
            node.children.start += 1;
        } else {
            links.copy_within(children.start + position + 1..children.end, children.start + position);
            links[children.end - 1] = NodeId::NONE;
            node.children.end -= 1;
        }
        node.list = List::Changed.max(node.list);
        nodes[id.index()].parent = NodeId::NONE;
        self.mark_edited(container);
    }

    /// Moves the node's value, children and all, to a new node with no parent. The caller gives it another.
    pub fn vacate(&mut self, id: NodeId) -> NodeId {
        self.spend(size_of::<Node>());
        if self.node(id).list == List::Holed {
            self.sweep(id);
        }
        let old = *self.node(id);
        let moved = self.index.push(Node { parent: NodeId::NONE, ..old });
        let Index { nodes, links, .. } = &mut self.index;
        links[old.children.range()].iter().for_each(|child| nodes[child.index()].parent = moved);
        nodes[id.index()].children = Span::default();
        moved
    }

    pub(super) fn sweep(&mut self, container: NodeId) {
        let Index { nodes, links, .. } = &mut self.index;
        let children = nodes[container.index()].children.range();
        let mut end = children.start;
        for position in children.clone() {
            links[end] = links[position];
            end += usize::from(nodes[links[position].index()].parent == container);
        }
        let node = &mut nodes[container.index()];
        (node.children, node.list) = (Span::new(children.start, end), List::Changed);
        links[end..children.end].fill(NodeId::NONE);
    }

    #[inline]
    fn mark_edited(&mut self, mut id: NodeId) {
        while let Some(node) = self.index.nodes.get_mut(id.index())
            && node.state != State::Edited
        {
            node.state = State::Edited;
            id = node.parent;
        }
    }
}
