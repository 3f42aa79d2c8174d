//! The trace as a sequence of events, and their text.

use std::io;

use super::siblings::Siblings;
use crate::render::pictures;
use crate::search::{Move, Picture, Tour};
use crate::text::harmless;

/// Past this depth the indentation stops growing, and lines give their depth instead.
const MAX_INDENT: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EventKind {
    Start,
    Choose,
    DeadEnd,
    Answer,
    Undo,
}

pub(super) struct Event {
    pub kind: EventKind,
    /// Of the node that is entered, judged or left.
    pub depth: usize,
    /// The choice, the dead end's reason, or the answer's number.
    pub detail: String,
    /// The state after it. A choice leaves its picture to the verdict that follows, if one does.
    pub picture: Option<Picture>,
}

pub(super) fn narrate(
    tour: &mut Tour,
    with_pictures: bool,
    visit: &mut dyn FnMut(&Event) -> io::Result<()>,
) -> io::Result<()> {
    let mut siblings = Siblings::default();
    while let Some(step) = tour.step()? {
        let depth = tour.depth();
        let event = |kind, detail| Event { kind, depth, detail, picture: None };
        let choice = if step == Move::Leave { siblings.leave() } else { siblings.enter(tour) };
        let mut events = Vec::new();
        if let Move::Enter { branches, is_answer } = step {
            events
                .push(event(if depth == 0 { EventKind::Start } else { EventKind::Choose }, choice));
            if is_answer {
                events.push(event(EventKind::Answer, tour.answers.to_string()));
            } else if branches == 0 {
                events.push(event(EventKind::DeadEnd, tour.tree.dead_end()));
            }
        } else {
            tour.undo();
            events.push(event(EventKind::Undo, choice));
        }
        if let Some(last) = events.last_mut().filter(|_| with_pictures) {
            last.picture = Some(tour.tree.picture());
        }
        events.iter().try_for_each(&mut *visit)?;
    }
    Ok(())
}

impl EventKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Choose => "choose",
            Self::DeadEnd => "dead end",
            Self::Answer => "answer",
            Self::Undo => "undo",
        }
    }
}

impl Event {
    pub fn json(&self) -> serde_json::Value {
        let mut object = serde_json::json!({"event": self.kind.name(), "depth": self.depth, "text": self.detail});
        if let Some(picture) = &self.picture {
            object["picture"] = pictures::plain(picture).into();
        }
        object
    }

    /// Its line, then its picture as `draw` gives it.
    pub fn text(&self, draw: fn(&Picture) -> String) -> String {
        let mut indent = "  ".repeat(self.depth.min(MAX_INDENT));
        let colon = if self.kind == EventKind::DeadEnd { ":" } else { "" };
        let depth =
            if self.depth > MAX_INDENT { format!("[{}] ", self.depth) } else { String::new() };
        let line = format!("{depth}{}{colon} {}", self.kind.name(), self.detail.replace('\n', " "));
        let mut out = [&indent, harmless(&line).trim_end(), "\n"].concat();
        indent += "| ";
        for line in self.picture.as_ref().map(draw).unwrap_or_default().lines() {
            out.extend([&indent, line, "\n"]);
        }
        out
    }
}
