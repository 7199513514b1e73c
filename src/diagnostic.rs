//! Faults in a spec, as data: each has a cause, a place in the source, and perhaps a hint.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A named text that faults can point into: a spec, a script, or the value of an option.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    line_starts: Vec<usize>,
    /// How many characters start before each stretch, so that a column on a huge line is quick to find.
    characters_before: Vec<usize>,
}

const STRETCH: usize = 1024;

fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| !matches!(byte, 0x80..0xC0)).count()
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        let text = text.into();
        let line_ends = memchr::memchr_iter(b'\n', text.as_bytes());
        let line_starts = std::iter::once(0).chain(line_ends.map(|end| end + 1)).collect();
        let mut characters_before = vec![0];
        for (position, stretch) in text.as_bytes().chunks(STRETCH).enumerate() {
            characters_before.push(characters_before[position] + count_characters(stretch));
        }
        Arc::new(Self { name: name.into(), text, line_starts, characters_before })
    }

    fn characters_up_to(&self, offset: usize) -> usize {
        let stretch = offset / STRETCH;
        self.characters_before[stretch] + count_characters(&self.text.as_bytes()[stretch * STRETCH..offset])
    }

    /// The given bytes, narrowed to the text and widened to whole characters.
    pub fn locate(self: &Arc<Self>, bytes: Range<usize>) -> Location {
        let start = self.text.floor_char_boundary(bytes.start);
        Location {
            source: Arc::clone(self),
            range: start..self.text.ceil_char_boundary(bytes.end).max(start),
        }
    }

    /// The offset at which a line starts. Lines count from 1.
    pub fn line_start(&self, line: usize) -> usize {
        self.line_starts.get(line.saturating_sub(1)).copied().unwrap_or(self.text.len())
    }
}

/// A range of a source. It displays as `file:line:column`.
#[derive(Clone, Debug)]
pub struct Location {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Location {
    pub fn line(&self) -> usize {
        self.source.line_starts.partition_point(|&start| start <= self.range.start)
    }

    /// In characters, counting from 1.
    pub fn column(&self) -> usize {
        let Self { source, range } = self;
        source.characters_up_to(range.start) - source.characters_up_to(source.line_start(self.line())) + 1
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.source.name, self.line(), self.column())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// cetr runs it, but the Vanus broker would refuse it or give another result.
    Portability,
    /// It runs, but probably not as its author meant.
    Warning,
    Error,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub location: Location,
    pub hint: Option<String>,
    /// False once there are so many faults that searching for close names would take most of the time.
    may_suggest: bool,
}

impl Diagnostic {
    pub fn hint(&mut self, hint: impl Into<String>) -> &mut Self {
        self.hint = Some(hint.into());
        self
    }

    /// Hints at the candidate closest to `name`, if one is close.
    pub fn suggest<'a>(&mut self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> &mut Self {
        match self.may_suggest.then(|| closest(name, candidates)).flatten() {
            Some(candidate) => self.hint(format!("did you mean `{candidate}`?")),
            None => self,
        }
    }
}

/// All that was found in one pass over a spec.
#[derive(Debug, Default)]
pub struct Diagnostics {
    found: Vec<Diagnostic>,
}

impl Diagnostics {
    pub fn error(&mut self, location: &Location, message: impl Into<String>) -> &mut Diagnostic {
        self.add(Severity::Error, location, message.into())
    }

    pub fn warning(&mut self, location: &Location, message: impl Into<String>) -> &mut Diagnostic {
        self.add(Severity::Warning, location, message.into())
    }

    pub fn portability(&mut self, location: &Location, message: impl Into<String>) -> &mut Diagnostic {
        self.add(Severity::Portability, location, message.into())
    }

    fn add(&mut self, severity: Severity, location: &Location, message: String) -> &mut Diagnostic {
        const MOST_SUGGESTIONS: usize = 1000;
        let (location, may_suggest) = (location.clone(), self.found.len() < MOST_SUGGESTIONS);
        self.found.push_mut(Diagnostic { severity, message, location, hint: None, may_suggest })
    }

    pub fn has_errors(&self) -> bool {
        self.found.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// Those at least as severe as `least`, in the order of the source.
    pub fn into_sorted(mut self, least: Severity) -> Vec<Diagnostic> {
        fn place(diagnostic: &Diagnostic) -> (&str, usize) {
            (&diagnostic.location.source.name, diagnostic.location.range.start)
        }
        self.found.retain(|diagnostic| diagnostic.severity >= least);
        self.found.sort_by(|a, b| place(a).cmp(&place(b)));
        // A YAML alias repeats the faults of its anchor.
        self.found.dedup_by(|a, b| place(a) == place(b) && a.message == b.message);
        self.found
    }
}

/// How many slips of the keyboard lie between two names, if they are few enough to suggest one for the other.
pub fn slips(written: &str, candidate: &str) -> Option<usize> {
    const LONGEST_NAME: usize = 128;
    let allowed = (written.len().max(candidate.len()) / 3).max(usize::from(written.len() > 1));
    if written.len() > LONGEST_NAME || written.len().abs_diff(candidate.len()) > allowed {
        return None;
    }
    Some(strsim::osa_distance(&written.to_lowercase(), &candidate.to_lowercase()))
        .filter(|&slips| slips <= allowed)
}

/// The candidate that `written` is most likely a misspelling of.
pub fn closest<T: AsRef<str>>(written: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let close =
        candidates.into_iter().filter_map(|candidate| Some((slips(written, candidate.as_ref())?, candidate)));
    close.min_by_key(|&(slips, _)| slips).map(|(_, candidate)| candidate)
}
