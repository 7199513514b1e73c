//! The payload: where it is held, when it is decoded, and the content type that follows it.

use super::{DATA, DATA_BASE64, Event};
use crate::json::{Encoding, Kind, Name, NodeId, Value};

/// A content type that cetr sets, as a JSON string.
#[derive(Clone, Copy, Debug)]
pub struct ContentType(&'static [u8]);

pub const APPLICATION_JSON: ContentType = ContentType(br#""application/json""#);
pub const TEXT_PLAIN: ContentType = ContentType(br#""text/plain""#);
pub(super) const CONTENT_TYPE: &Name<'_> = &Name::ignoring_case("datacontenttype");

impl Event {
    /// The `data` member, which may be null.
    #[inline]
    pub fn payload(&self) -> Option<NodeId> {
        self.data
    }

    /// The `data_base64` member, unless it is null.
    pub fn binary_payload(&mut self) -> Option<NodeId> {
        self.document.member(self.root, DATA_BASE64).filter(|&id| self.document.kind(id) != Kind::Null)
    }

    /// The payload as a path would see it, leaving the event as it is.
    pub fn decoded_payload(&mut self) -> Option<NodeId> {
        let payload = self.payload();
        self.decode(payload).or(payload)
    }

    /// Turns an object or array that is held in base64 or in text into JSON `data`.
    #[inline]
    pub fn decode_payload(&mut self) {
        let payload = self.payload();
        self.payload_was_opaque =
            payload.is_none_or(|id| matches!(self.document.kind(id), Kind::String | Kind::Null));
        if self.payload_was_opaque
            && let Some(decoded) = self.decode(payload)
        {
            let value = self.document.value(decoded);
            self.set_payload(value);
            self.require_json_type();
        }
    }

    fn decode(&mut self, payload: Option<NodeId>) -> Option<NodeId> {
        let (string, encoding) = match payload {
            None => (self.binary_payload()?, Encoding::Base64),
            Some(id) if self.document.kind(id) == Kind::String && !self.has_json_type() => {
                (id, Encoding::Text)
            }
            Some(_) => return None,
        };
        self.document.decode(string, encoding).filter(|&id| self.document.kind(id).is_container())
    }

    /// Replaces the payload, in whichever member it was held.
    pub fn set_payload(&mut self, value: Value) {
        if let Some(member) = self.payload() {
            self.document.set(member, value);
        } else if let Some(member) = self.document.member(self.root, DATA_BASE64) {
            self.document.rename(member, DATA);
            self.document.set(member, value);
            self.data = Some(member);
        } else {
            self.data = Some(self.document.append(self.root, Some(DATA), value));
        }
    }

    pub fn set_content_type(&mut self, content_type: ContentType) {
        let value = self.document.store(content_type.0);
        self.assign(CONTENT_TYPE, Some(value));
    }

    /// Corrects the content type if edits made JSON of a payload that was not.
    #[inline]
    pub fn settle_content_type(&mut self) {
        if self.payload_was_opaque
            && self.payload().is_some_and(|id| !matches!(self.document.kind(id), Kind::String | Kind::Null))
        {
            self.require_json_type();
        }
    }

    fn require_json_type(&mut self) {
        if !self.has_json_type() {
            self.set_content_type(APPLICATION_JSON);
        }
    }

    fn has_json_type(&mut self) -> bool {
        self.attribute(CONTENT_TYPE).is_none_or(|value| {
            let content_type = self.document.text(value);
            let essence = content_type.split(';').next().unwrap_or_default().trim();
            essence.is_empty()
                || essence.rsplit_once(['/', '+']).is_some_and(|(_, end)| end.eq_ignore_ascii_case("json"))
        })
    }
}
