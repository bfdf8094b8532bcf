//! Results as JUnit XML, which most CI servers can show. It is written a suite at a time.

use std::fmt::{self, Write};

use askama::filters::{Html, escape};

use super::text::printable;

pub const START: &str =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"linesman\">\n";
pub const END: &str = "</testsuites>\n";

/// It displays as its element.
#[derive(Debug, Default)]
pub struct TestSuite {
    pub name: String,
    cases: String,
    pub tests: u64,
    failures: u64,
}

impl TestSuite {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Adds a case that passed, with anything that is to be said of it.
    pub fn pass(&mut self, name: &str, remark: &str) {
        self.add(TestCase { name, text: remark, ..TestCase::default() });
    }

    pub fn fail(&mut self, name: &str, kind: &str, message: &str) {
        self.add(TestCase { name, failure: Some((kind, message)), ..TestCase::default() });
    }

    pub fn add(&mut self, TestCase { name, seconds, failure, text }: TestCase) {
        let text = text.lines().map(xml).collect::<Vec<_>>().join("\n");
        let body = match failure.map(|(kind, message)| (xml(kind), xml(message))) {
            Some((kind, message)) => {
                let text = if text.is_empty() { &message } else { &text };
                format!("<failure type=\"{kind}\" message=\"{message}\">{text}</failure>")
            }
            None if text.is_empty() => text,
            None => format!("<system-out>{text}</system-out>"),
        };
        let (name, class) = (xml(name), xml(&self.name));
        let time = seconds.map(|seconds| format!(" time=\"{seconds:.6}\"")).unwrap_or_default();
        self.tests += 1;
        self.failures += u64::from(failure.is_some());
        let _ = writeln!(
            self.cases,
            "    <testcase name=\"{name}\" classname=\"{class}\"{time}>{body}</testcase>"
        );
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct TestCase<'a> {
    pub name: &'a str,
    pub seconds: Option<f64>,
    /// Its kind and its message.
    pub failure: Option<(&'a str, &'a str)>,
    /// Any lines that say more.
    pub text: &'a str,
}

impl fmt::Display for TestSuite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { cases, tests, failures, .. }, name) = (self, xml(&self.name));
        writeln!(
            f,
            "  <testsuite name=\"{name}\" tests=\"{tests}\" failures=\"{failures}\" errors=\"0\">"
        )?;
        writeln!(f, "{cases}  </testsuite>")
    }
}

/// XML cannot hold control characters or these two, even as references.
fn xml(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let Ok(escaped) = escape(text, Html);
    escaped.to_string()
}
