use super::Trace;
use crate::search::{Picture, Run, State};

/// A sum to pay in twos and threes.
#[derive(Clone, Debug)]
struct Left(u32);

impl State for Left {
    fn successors(&self) -> impl Iterator<Item = Self> {
        [2, 3].into_iter().filter_map(|coin| self.0.checked_sub(coin).map(Left))
    }

    fn is_answer(&self) -> bool {
        self.0 == 0
    }

    fn picture(&self) -> Option<Picture> {
        Some(Picture::Text(format!("[{}]", "o".repeat(self.0.min(9) as usize))))
    }

    fn describe(&self, before: &Self) -> String {
        format!("pay {}", before.0 - self.0)
    }

    fn dead_end(&self) -> String {
        "no coin is that\x1b small".into()
    }
}

#[test]
fn a_log_shows_each_step_with_its_picture() {
    let expected = "\
start
| [ooo]
  choose pay 2
  dead end: no coin is that\u{fffd} small
  | [o]
  undo pay 2
  | [ooo]
  choose pay 3
  answer 1
  | []
  undo pay 3
  | [ooo]
3 nodes, 1 answer, 1 dead end
";
    assert_eq!(Trace::new(Left(3)).limit(3).text(&Run::new()).unwrap(), expected);
}

#[test]
fn a_trace_past_its_limit_says_so() {
    let summary = "cut short after 2 nodes: 0 answers and 1 dead end so far";
    assert!(Trace::new(Left(3)).limit(2).text(&Run::new()).unwrap().trim_end().ends_with(summary));
    assert!(Trace::new(Left(3)).limit(2).html(&Run::new()).unwrap().contains(summary));
}

#[test]
fn a_deep_log_stops_indenting() {
    let log = Trace::new(Left(1000)).limit(400).text(&Run::new()).unwrap();
    assert!(log.contains(" [399] choose pay 2\n") && log.lines().all(|line| line.len() < 110));
}

#[test]
fn a_title_stays_text() {
    let page = Trace::new(Left(3)).title("<script>\"& @@data@@").html(&Run::new()).unwrap();
    assert!(page.contains("<h1>&lt;script&gt;&quot;&amp; @@data@@</h1>"));
}
