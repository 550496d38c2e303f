//! The formats that give each finding one line.

use hclx::Diagnostic;

use super::full_message;

/// `file:line:column: severity[code]: message`, as compilers write it.
pub(super) fn short(finding: &Diagnostic) -> String {
    let place = finding.location().map_or_else(|| "hclx".to_owned(), ToString::to_string);
    let detail = if finding.detail().is_empty() { String::new() } else { format!(": {}", finding.detail()) };
    printable(&format!(
        "{place}: {}[{}]: {}{detail}",
        finding.severity().name(),
        finding.code(),
        finding.summary()
    )) + "\n"
}

/// A workflow command that makes GitHub Actions annotate the place.
pub(super) fn github(finding: &Diagnostic) -> String {
    let (mut properties, mut message) = (String::new(), full_message(finding));
    if let Some(location) = finding.location() {
        let (start, end) = (location.start(), location.end());
        let file = escaped(location.source.name()).replace(':', "%3A").replace(',', "%2C");
        properties = format!("file={file},line={},endLine={},", start.line, end.line);
        // GitHub takes columns only for an annotation within one line.
        if start.line == end.line {
            properties += &format!("col={},endColumn={},", start.column, end.column);
        }
        // The log shows the message alone.
        message = format!("{location}: {message}");
    }
    format!(
        "::{} {properties}title=hclx ({})::{}\n",
        finding.severity().name(),
        finding.code(),
        escaped(&message)
    )
}

fn escaped(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

/// Keeps someone's text from starting a new line or acting on a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
