//! The rules of CloudEvents over a JSON document: what counts as an event, its attributes, and its payload.

mod attribute;
mod payload;
mod validate;

pub use attribute::{Attribute, AttributeError};
pub use payload::{APPLICATION_JSON, TEXT_PLAIN};
pub use validate::sdk_objection;

use crate::json::{Document, Kind, Name, NodeId};

pub const DATA: &Name<'_> = &Name::new("data");
const DATA_BASE64: &Name<'_> = &Name::new("data_base64");

/// Why a JSON value is not an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AdmissionError {
    #[error("{0} is not a CloudEvent; for bare records, use --in data")]
    NotAnObject(Kind),
    #[error(
        "not a CloudEvent: it has neither `data` nor all of `id`, `source` and `type`; for bare records, use --in data"
    )]
    NotAnEvent,
    #[error("the event has two payloads; it may have one `data` or one `data_base64`")]
    TwoPayloads,
}

/// One event after another, in the same buffers.
#[derive(Debug)]
pub struct Event {
    pub document: Document,
    /// The object that holds the attributes and the payload.
    root: NodeId,
    /// The `data` member, which nearly every path starts from.
    data: Option<NodeId>,
    /// Whether the payload came as text, as bytes or not at all, so that its content type may need to follow it.
    payload_was_opaque: bool,
}

impl Event {
    /// Holds no event until one is admitted.
    pub fn new(document: Document) -> Self {
        Self { document, root: NodeId::default(), data: None, payload_was_opaque: false }
    }

    #[inline]
    pub fn root(&self) -> NodeId {
        self.root
    }

    /// Goes on with another copy of the same event, in the same document.
    pub fn set_root(&mut self, root: NodeId) {
        (self.root, self.data) = (root, self.document.member(root, DATA));
    }

    /// Takes a value that the document has just read as the event.
    pub fn admit(&mut self, root: NodeId) -> Result<(), AdmissionError> {
        (self.root, self.payload_was_opaque) = (root, false);
        match self.document.kind(root) {
            Kind::Object => self.document.open(root),
            other => return Err(AdmissionError::NotAnObject(other)),
        };
        match (self.document.last_member(root, DATA), self.document.peek_member(root, DATA_BASE64)) {
            (Some((data, true)), None) => self.data = Some(data),
            _ => self.admit_unusual()?,
        }
        Ok(())
    }

    /// Takes a value that the document has just read as the payload of an event with no attributes.
    pub fn admit_record(&mut self, record: NodeId) {
        (self.root, self.data, self.payload_was_opaque) =
            (self.document.wrap(record, DATA), Some(record), false);
    }

    /// Gives an event that was made from a record the attributes that it lacks, in the customary order.
    pub fn complete_record(&mut self) {
        let (payload, members) = (self.payload(), self.document.open(self.root).to_vec());
        members.iter().for_each(|&member| self.document.remove(member));
        let version = self.document.store_string("1.0");
        self.document.append(self.root, Some(&Name::new("specversion")), version);
        for &attribute in members.iter().filter(|&&member| Some(member) != payload) {
            self.document.adopt(self.root, attribute);
        }
        if self.attribute(payload::CONTENT_TYPE).is_none() {
            self.set_content_type(APPLICATION_JSON);
        }
        if let Some(payload) = payload {
            self.document.adopt(self.root, payload);
        }
    }

    /// Judges an object that has no `data`, or more than one member for its payload.
    fn admit_unusual(&mut self) -> Result<(), AdmissionError> {
        let (document, root) = (&self.document, self.root);
        let payloads =
            || [DATA, DATA_BASE64].into_iter().flat_map(|name| document.namesakes(root, name).rev());
        let nulls: Vec<_> = payloads().filter(|&member| document.kind(member) == Kind::Null).collect();
        let count = payloads().count();
        if count == 0
            && ["id", "source", "type"]
                .iter()
                .any(|name| self.find_attribute(&Name::ignoring_case(name)).is_none())
        {
            return Err(AdmissionError::NotAnEvent);
        }
        if count - nulls.len() > 1 {
            return Err(AdmissionError::TwoPayloads);
        }
        // Serializers often write the payload member that they do not use as null.
        let kept = usize::from(count == nulls.len());
        nulls.into_iter().skip(kept).for_each(|null| self.document.remove(null));
        self.set_root(self.root);
        Ok(())
    }
}
