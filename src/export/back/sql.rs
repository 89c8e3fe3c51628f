//! Keeps the statements of an SQL dump whole when lines are cut out of it.

use super::splice::Splice;

/// Rows end with commas, and only the last of a statement with a semicolon. `None` if a cut takes anything but whole
/// rows or whole statements, or all the rows of one.
pub fn mend_statements(text: &str, splices: &mut Vec<Splice>) -> Option<()> {
    let mut endings = Vec::new();
    for Splice { span, .. } in splices.iter().filter(|splice| splice.text.is_empty()) {
        let (before, cut) = (text[..span.start].trim_end(), text[span.clone()].trim());
        let are_rows = cut.lines().all(|line| line.trim_start().starts_with('('));
        if are_rows && cut.ends_with(");") && before.ends_with("),") {
            endings.push(Splice { span: before.len() - 1..before.len(), text: ";".into() });
        } else if !(are_rows && cut.ends_with("),")
            || cut.starts_with(char::is_alphabetic) && cut.ends_with(';'))
        {
            return None;
        }
    }
    splices.append(&mut endings);
    Some(())
}
