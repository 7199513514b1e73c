//! Finds the places that a path matches, one segment at a time, on the document's own index.

use foldhash::HashSet;

use super::stand_in::StandIns;
use super::{Segment, Selector};
use crate::json::{Document, Kind, NodeId};

/// Why a path could not be followed, or could not be trusted to reach all that it is meant to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    #[error("the path meets {0} where it needs an object")]
    NotAnObject(Kind),
    #[error("the path meets {0} where it needs an array")]
    NotAnArray(Kind),
    #[error("the path's negative index lies before the start of the array")]
    BeforeStart,
    #[error("a name in the path meets an array; put [*] before the name to reach each element")]
    NameMeetsArray,
    #[error("the path must go into a string that holds no valid JSON")]
    OpaqueString,
    #[error("the path must go into a payload that is not a JSON object or array")]
    OpaquePayload,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Takes the last member of a name, and a place as often as it matches.
    Read,
    /// Takes each member of a name, and each place once.
    Write,
    /// As `Write`, but goes on into JSON held in strings, and fails where a value might hide from it.
    Mask,
}

/// The place that names and indexes lead to.
#[inline]
pub fn get(document: &mut Document, start: NodeId, segments: &[Segment]) -> Option<NodeId> {
    segments.iter().try_fold(start, |node, segment| match segment.selectors.first()? {
        Selector::Name(name) => document.member(node, name),
        Selector::Index(index) => element(document, node, *index),
        _ => None,
    })
}

pub(super) fn element(document: &mut Document, array: NodeId, index: i64) -> Option<NodeId> {
    let elements = if document.kind(array) == Kind::Array { document.open(array) } else { &[] };
    let from_start = if index < 0 { index + elements.len() as i64 } else { index };
    elements.get(usize::try_from(from_start).ok()?).copied()
}

/// One evaluation of a path.
pub struct Search<'a> {
    pub document: &'a mut Document,
    pub purpose: Purpose,
    /// Receives the matches.
    pub found: &'a mut Vec<NodeId>,
    /// What `$` is in a filter, and what its payload is.
    pub event: NodeId,
    pub data: Option<NodeId>,
}

impl Search<'_> {
    /// Adds the matches in the order of RFC 9535, which puts a place before those inside it.
    #[inline(always)]
    pub fn run(mut self, start: NodeId, segments: &[Segment]) -> Result<(), Obstacle> {
        match self.follow(start, segments) {
            Some((node, [])) => self.found.push(node),
            Some((node, rest)) => self.fan_out(node, rest)?,
            None => {}
        }
        Ok(())
    }

    /// Goes depth first while places cannot repeat, and from there a segment at a time.
    #[inline(never)]
    fn fan_out(&mut self, start: NodeId, segments: &[Segment]) -> Result<(), Obstacle> {
        let base = self.found.len();
        let (simple, rest) =
            segments.split_at(segments.iter().take_while(|segment| segment.is_simple()).count());
        let mut result = self.walk(start, simple, false);
        if result.is_ok() && !rest.is_empty() {
            result = self.spread(simple.last(), rest, base);
        }
        result.inspect_err(|_| self.found.truncate(base))
    }

    /// Goes on from the matches of the first `taken` segments. The rest must be names, indexes and `*`.
    #[inline]
    pub fn resume(mut self, from: &[NodeId], segments: &[Segment], taken: usize) -> Result<(), Obstacle> {
        let (base, (way, rest)) = (self.found.len(), segments.split_at(taken));
        let is_after_wildcard = way.last().is_some_and(Segment::is_wildcard);
        from.iter()
            .try_for_each(|&node| self.walk(node, rest, is_after_wildcard))
            .inspect_err(|_| self.found.truncate(base))
    }

    /// Takes the usual steps, a name that an object has once, without making a list. Gives the steps that are left.
    #[inline(always)]
    fn follow<'s>(
        &mut self,
        mut node: NodeId,
        mut segments: &'s [Segment],
    ) -> Option<(NodeId, &'s [Segment])> {
        while let [segment, rest @ ..] = segments
            && let Some(Selector::Name(name)) = segment.singular()
            && self.document.unfold_object(node)
            && let (only, true) = self.document.last_member(node, name)?
        {
            (node, segments) = (only, rest);
        }
        Some((node, segments))
    }

    #[inline(always)]
    fn walk(&mut self, start: NodeId, segments: &[Segment], is_after_wildcard: bool) -> Result<(), Obstacle> {
        match self.follow(start, segments) {
            Some((node, [])) => self.found.push(node),
            Some((node, [segment, rest @ ..])) => {
                self.branch(node, segment, rest, is_after_wildcard && node == start)?
            }
            None => {}
        }
        Ok(())
    }

    #[inline(never)]
    fn branch(
        &mut self,
        node: NodeId,
        segment: &Segment,
        rest: &[Segment],
        is_after_wildcard: bool,
    ) -> Result<(), Obstacle> {
        let Some(container) = self.enter(node, segment, is_after_wildcard)? else { return Ok(()) };
        let start = self.found.len();
        segment.selectors.iter().for_each(|selector| self.add_matches(container, selector));
        if !rest.is_empty() {
            let end = self.found.len();
            for position in start..end {
                self.walk(self.found[position], rest, segment.is_wildcard())?;
            }
            self.found.drain(start..end);
        }
        Ok(())
    }

    /// Replaces the places from `base` on by their matches for each segment in turn.
    #[inline(never)]
    fn spread(
        &mut self,
        before: Option<&Segment>,
        segments: &[Segment],
        base: usize,
    ) -> Result<(), Obstacle> {
        let stand_ins = &mut StandIns::new(self.event, self.data, self.purpose == Purpose::Mask);
        let (mut is_after_wildcard, mut may_nest) = (before.is_some_and(Segment::is_wildcard), false);
        for segment in segments {
            let end = self.found.len();
            for position in base..end {
                let node = self.found[position];
                if segment.descends {
                    self.descend(node, segment, stand_ins);
                } else if let Some(container) = self.enter(node, segment, is_after_wildcard)? {
                    stand_ins.met_broken_json = false;
                    self.apply(container, segment, stand_ins);
                    if stand_ins.met_broken_json {
                        return Err(Obstacle::OpaqueString);
                    }
                }
            }
            self.found.drain(base..end);
            if self.purpose != Purpose::Read && (segment.selectors.len() > 1 || segment.descends && may_nest)
            {
                self.deduplicate(base);
            }
            is_after_wildcard = segment.is_wildcard();
            may_nest |= segment.descends;
        }
        Ok(())
    }

    /// The container to which a segment applies at `node`.
    #[inline]
    fn enter(
        &mut self,
        node: NodeId,
        segment: &Segment,
        is_after_wildcard: bool,
    ) -> Result<Option<NodeId>, Obstacle> {
        let container = self.container(node);
        if self.purpose != Purpose::Mask {
            return Ok(container);
        }
        match self.document.kind(container.unwrap_or(node)) {
            Kind::Array
                if segment.selectors.iter().all(|selector| matches!(selector, Selector::Name(_)))
                    && container.is_some_and(|array| !self.document.open(array).is_empty()) =>
            {
                Err(Obstacle::NameMeetsArray)
            }
            Kind::String if is_after_wildcard && !self.document.starts_as_container(node) => Ok(None),
            Kind::String if !self.document.value(node).is_empty_string() => Err(Obstacle::OpaqueString),
            _ => Ok(container),
        }
    }

    #[inline]
    fn container(&mut self, node: NodeId) -> Option<NodeId> {
        match self.document.kind(node) {
            Kind::Array | Kind::Object => Some(node),
            Kind::String if self.purpose == Purpose::Mask => self.document.embedded(node),
            _ => None,
        }
    }

    fn descend(&mut self, node: NodeId, segment: &Segment, stand_ins: &mut StandIns) {
        let Some(container) = self.container(node) else { return };
        if matches!(segment.selectors[..], [Selector::Name(_)]) && self.document.is_nameless(container) {
            return;
        }
        // Each `..` can multiply the work of the one before, so visits count toward the event's limit.
        let count = self.document.open(container).len();
        if !self.document.take_steps(count) {
            return;
        }
        self.apply(container, segment, stand_ins);
        let visible = (self.purpose == Purpose::Read).then(|| self.document.visible_children(container));
        if let Some(std::borrow::Cow::Owned(visible)) = visible {
            return visible.into_iter().for_each(|child| self.descend(child, segment, stand_ins));
        }
        for position in 0..count {
            self.descend(self.document.children(container)[position], segment, stand_ins);
        }
    }

    #[inline]
    fn apply(&mut self, container: NodeId, segment: &Segment, stand_ins: &mut StandIns) {
        let before = self.found.len();
        for selector in &segment.selectors {
            let first = self.found.len();
            self.add_matches(container, selector);
            if let Selector::Query(query) = selector {
                query.narrow(self.document, stand_ins, container, self.found, first);
            }
            // Unions multiply matches as `..` does.
            if segment.selectors.len() > 1 && !self.document.take_steps(self.found.len() - before) {
                return self.found.truncate(before);
            }
        }
    }

    /// For a slice or a filter, these are only its candidates.
    #[inline(always)]
    fn add_matches(&mut self, container: NodeId, selector: &Selector) {
        self.document.open(container);
        match (selector, self.purpose) {
            (Selector::Name(name), Purpose::Read) => self.found.extend(self.document.member(container, name)),
            (Selector::Name(name), _) if self.document.kind(container) == Kind::Object => {
                self.document.namesakes(container, name).for_each(|member| self.found.push(member));
            }
            (Selector::Name(_), _) => {}
            (Selector::Index(index), _) => self.found.extend(element(self.document, container, *index)),
            (_, Purpose::Read) => self.found.extend_from_slice(&self.document.visible_children(container)),
            _ => self.found.extend_from_slice(self.document.children(container)),
        }
    }

    fn deduplicate(&mut self, base: usize) {
        let mut seen = HashSet::default();
        self.found.extract_if(base.., |&mut node| !seen.insert(node)).for_each(drop);
    }
}
