//! The rules of CloudEvents over a JSON document: what counts as an event, its attributes, and its payload.

mod attribute;
mod payload;
mod validate;

pub use attribute::{Attribute, AttributeError};
pub use payload::{APPLICATION_JSON, TEXT_PLAIN};
pub use validate::sdk_objection;

use crate::json::{Document, Kind, NodeId};

const DATA: &str = "data";
const DATA_BASE64: &str = "data_base64";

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
    pub root: NodeId,
    /// Whether the payload came as text, as bytes or not at all, so that its content type may need to follow it.
    payload_was_opaque: bool,
}

impl Event {
    /// Holds no event until one is admitted.
    pub fn new(document: Document) -> Self {
        Self { document, root: NodeId::default(), payload_was_opaque: false }
    }

    /// Takes a value that the document has just read as the event.
    pub fn admit(&mut self, root: NodeId) -> Result<(), AdmissionError> {
        (self.root, self.payload_was_opaque) = (root, false);
        match self.document.kind(root) {
            Kind::Object => self.document.open(root),
            other => return Err(AdmissionError::NotAnObject(other)),
        };
        match self.payload_members().count() {
            0 if ["id", "source", "type"].iter().all(|name| self.find_attribute(name).is_some()) => Ok(()),
            0 => Err(AdmissionError::NotAnEvent),
            1 => Ok(()),
            _ => self.drop_null_payloads(),
        }
    }

    /// Takes a value that the document has just read as the payload of an event with no attributes.
    pub fn admit_record(&mut self, record: NodeId) {
        (self.root, self.payload_was_opaque) = (self.document.wrap(record, DATA), false);
    }

    /// Gives an event that was made from a record the attributes that it lacks, in the customary order.
    pub fn complete_record(&mut self) {
        let (payload, members) = (self.payload(), self.document.open(self.root).to_vec());
        members.iter().for_each(|&member| self.document.remove(member));
        let version = self.document.store_string("1.0");
        self.document.append(self.root, Some("specversion"), version);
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

    fn payload_members(&self) -> impl Iterator<Item = NodeId> {
        let is_payload =
            |&id: &NodeId| self.document.is_named(id, DATA) || self.document.is_named(id, DATA_BASE64);
        self.document.children(self.root).iter().copied().filter(is_payload)
    }

    /// Serializers often write the payload member that they do not use as null.
    #[cold]
    fn drop_null_payloads(&mut self) -> Result<(), AdmissionError> {
        let is_null = |&id: &NodeId| self.document.kind(id) == Kind::Null;
        let (mut nulls, payloads): (Vec<_>, Vec<_>) = self.payload_members().partition(is_null);
        match payloads.len() {
            0 => _ = nulls.swap_remove(0),
            1 => {}
            _ => return Err(AdmissionError::TwoPayloads),
        }
        nulls.into_iter().for_each(|null| self.document.remove(null));
        self.document.open(self.root);
        Ok(())
    }
}
