//! The one place that draws diagnostics.

use std::io::{self, Write};
use std::ops::Range;

use codespan_reporting::diagnostic as drawn;
use codespan_reporting::files::{self, Files};
use codespan_reporting::term;
use codespan_reporting::term::termcolor::{Buffer, ColorSpec, WriteColor};

use super::{Diagnostic, Location, Severity, Source};

/// A longer line, as in minified JSON, is shown only around the place that is meant.
const LONGEST_LINE: usize = 240;
const BYTES_BEFORE: usize = 60;

pub(super) fn render(diagnostic: &Diagnostic, color: bool) -> String {
    let mut buffer = Printable(if color { Buffer::ansi() } else { Buffer::no_color() });
    let severity = match diagnostic.severity() {
        Severity::Error => drawn::Severity::Error,
        Severity::Warning => drawn::Severity::Warning,
    };
    draw(&mut buffer, diagnostic, drawn::Diagnostic::new(severity).with_code(diagnostic.code()));
    String::from_utf8_lossy(buffer.0.as_slice()).into_owned()
}

fn draw(buffer: &mut Printable, diagnostic: &Diagnostic, heading: drawn::Diagnostic<usize>) {
    let shown = |at: &Location| diagnostic.shown(&at.source).at(at.span);
    let mut views = Views::default();
    let mut report = heading.with_message(diagnostic.summary());
    match diagnostic.location() {
        Some(at) => {
            report.labels.push(views.label(drawn::LabelStyle::Primary, &shown(at), diagnostic.detail()))
        }
        None if diagnostic.detail().is_empty() => {}
        None => report.notes.push(diagnostic.detail().to_owned()),
    }
    for label in diagnostic.related() {
        report.labels.push(views.label(
            drawn::LabelStyle::Secondary,
            &shown(&label.location),
            &label.message,
        ));
    }
    report.notes.extend(diagnostic.notes().iter().cloned());
    report.notes.extend(diagnostic.help().iter().map(|help| format!("help: {}", help.message())));
    let config = term::Config { start_context_lines: 2, ..term::Config::default() };
    term::emit_to_write_style(buffer, &config, &views, &report).expect("views have every line");
    for cause in diagnostic.causes() {
        draw(buffer, cause, drawn::Diagnostic::note());
    }
}

/// Keeps a control character in someone's text from acting on the terminal.
struct Printable(Buffer);

impl Write for Printable {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_unsafe = |character: char| character.is_control() && character != '\n';
        self.0.write_all(String::from_utf8_lossy(bytes).replace(is_unsafe, " ").as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl WriteColor for Printable {
    fn supports_color(&self) -> bool {
        self.0.supports_color()
    }

    fn set_color(&mut self, spec: &ColorSpec) -> io::Result<()> {
        self.0.set_color(spec)
    }

    fn reset(&mut self) -> io::Result<()> {
        self.0.reset()
    }
}

/// The parts of sources that one report shows.
#[derive(Default)]
struct Views(Vec<View>);

/// A source, of whose lines only the bytes in `window` are shown.
#[derive(PartialEq)]
struct View {
    source: Source,
    window: Range<usize>,
}

impl Views {
    fn label(&mut self, style: drawn::LabelStyle, at: &Location, message: &str) -> drawn::Label<usize> {
        let source = &at.source;
        let text = source.text();
        let start = text.floor_char_boundary(at.span.start as usize);
        let end = text.ceil_char_boundary(at.span.end as usize).max(start);
        let lines = source.line_index(start)..=source.line_index(end);
        let window = if lines.into_iter().any(|line| source.line_range(line).len() > LONGEST_LINE) {
            let line = source.line_range(source.line_index(start));
            let from = text.floor_char_boundary(start.saturating_sub(BYTES_BEFORE)).max(line.start);
            from..text.floor_char_boundary(from + LONGEST_LINE / 2).min(line.end)
        } else {
            0..text.len()
        };
        let range = start..end.min(window.end);
        let view = View { source: source.clone(), window };
        let id = self.0.iter().position(|known| *known == view).unwrap_or_else(|| {
            self.0.push(view);
            self.0.len() - 1
        });
        drawn::Label::new(style, id, range).with_message(message)
    }
}

impl<'a> Files<'a> for Views {
    type FileId = usize;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, id: usize) -> Result<&'a str, files::Error> {
        Ok(self.0[id].source.name())
    }

    fn source(&'a self, id: usize) -> Result<&'a str, files::Error> {
        Ok(self.0[id].source.text())
    }

    fn line_index(&'a self, id: usize, byte: usize) -> Result<usize, files::Error> {
        Ok(self.0[id].source.line_index(byte))
    }

    fn line_range(&'a self, id: usize, line: usize) -> Result<Range<usize>, files::Error> {
        let View { source, window } = &self.0[id];
        let line = source.line_range(line);
        Ok(line.start.clamp(window.start, window.end)..line.end.clamp(window.start, window.end))
    }

    fn column_number(&'a self, id: usize, _line: usize, byte: usize) -> Result<usize, files::Error> {
        Ok(self.0[id].source.position(byte).column)
    }
}
