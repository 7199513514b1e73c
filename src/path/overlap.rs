//! How two paths relate in any event, judged from the paths alone.

use super::{Path, Root, Segment, Selector};

impl Path {
    /// This path as seen from the event, when it is written inside a block that works on `frame`.
    pub fn within(&self, frame: &[Segment]) -> Self {
        let outer = if self.root == Root::Data { frame } else { &[] };
        Self::new(self.root.clone(), [outer, &self.segments].concat(), self.is_optional, &self.text)
    }

    /// The way to what a block on this path works on: each match, or each element of one.
    pub fn frame_inside(&self, takes_elements: bool) -> impl Iterator<Item = Segment> {
        self.segments.iter().cloned().chain(takes_elements.then(|| Segment::child(Selector::Wildcard)))
    }

    /// Where what this path matches may lie once the place `from`, which it overlaps, has moved to `to`.
    pub fn after_move(&self, from: &Self, to: &Self) -> Self {
        let shared = self.segments.iter().zip(&from.segments).take_while(|(own, _)| !own.descends).count();
        let rest = if self.root == from.root && !from.descends() { &self.segments[shared..] } else { &[] };
        Self::new(to.root.clone(), [&to.segments, rest].concat(), false, &to.text)
    }

    /// The path of each element of the array that this one matches.
    pub fn elements(&self) -> Self {
        Self::new(self.root.clone(), self.frame_inside(true).collect(), false, &self.text)
    }

    /// The names that the path starts with. Two paths can overlap only if one's stem starts the other's.
    pub fn stem(&self) -> Vec<String> {
        let first = match &self.root {
            Root::Event => return Vec::new(),
            Root::Attribute(attribute) if !attribute.is_binary_payload() => attribute.name(),
            _ => "data",
        };
        let names = self.segments.iter().map_while(|segment| match segment.singular()? {
            Selector::Name(name) => Some(name.as_str()),
            _ => None,
        });
        std::iter::once(first).chain(names).map(str::to_owned).collect()
    }

    /// Whether both go by the same names, indexes and `*` to the containers of their last step.
    pub fn shares_way_with(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Segment, &Segment)| {
            covers(&a.selectors[0], &b.selectors[0]) && covers(&b.selectors[0], &a.selectors[0])
        };
        [self, other]
            .iter()
            .all(|path| path.root == Root::Data && path.segments.iter().all(Segment::is_simple))
            && self.segments.len() == other.segments.len()
            && self.segments.len() > 1
            && self.segments.iter().zip(&other.segments).rev().skip(1).all(is_same)
    }

    /// Whether a place that one matches could be, hold or lie in a place that the other matches.
    pub fn may_overlap(&self, other: &Self) -> bool {
        if self.root != other.root {
            return match (&self.root, &other.root) {
                (Root::Data, Root::Attribute(attribute)) | (Root::Attribute(attribute), Root::Data) => {
                    attribute.is_binary_payload()
                }
                (own, other) => *own == Root::Event || *other == Root::Event,
            };
        }
        let mut pairs =
            self.segments.iter().zip(&other.segments).take_while(|(a, b)| !a.descends && !b.descends);
        pairs.all(|(a, b)| a.selectors.iter().any(|a| b.selectors.iter().any(|b| may_coincide(a, b))))
    }

    /// Whether a place that this path matches could be, or lie in, one that `outer` matches.
    #[inline]
    pub fn may_lie_within(&self, outer: &Self) -> bool {
        (self.segments.len() >= outer.segments.len() || self.descends()) && self.may_overlap(outer)
    }

    /// Whether every place that this path matches is, or lies in, one that `outer` matches.
    pub fn lies_within(&self, outer: &Self) -> bool {
        let is_covered = |(inner, outer): (&Segment, &Segment)| {
            (outer.descends || !inner.descends)
                && inner
                    .selectors
                    .iter()
                    .all(|inner| outer.selectors.iter().any(|outer| covers(outer, inner)))
        };
        self.root == outer.root
            && self.segments.len() >= outer.segments.len()
            && self.segments.iter().zip(&outer.segments).all(is_covered)
    }
}

fn may_coincide(a: &Selector, b: &Selector) -> bool {
    match (a, b) {
        (Selector::Name(a), Selector::Name(b)) => a == b,
        (Selector::Index(a), Selector::Index(b)) => a == b || (*a < 0) != (*b < 0),
        (Selector::Name(_), Selector::Index(_)) | (Selector::Index(_), Selector::Name(_)) => false,
        _ => true,
    }
}

fn covers(outer: &Selector, inner: &Selector) -> bool {
    match (outer, inner) {
        (Selector::Wildcard, _) => true,
        (Selector::Name(outer), Selector::Name(inner)) => outer == inner,
        (Selector::Index(outer), Selector::Index(inner)) => outer == inner,
        _ => false,
    }
}
