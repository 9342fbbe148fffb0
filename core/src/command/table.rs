//! Columns as Go's tabwriter aligns them.

/// Pads every cell but the last of each row, leaving `gap` spaces between columns. kubectl's gap is 3.
pub(crate) fn render(rows: &[Vec<String>], gap: usize) -> String {
    let mut widths = Vec::new();
    for row in rows {
        widths.resize(widths.len().max(row.len()), 0);
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }
    let mut text = String::new();
    for row in rows {
        let line: String =
            row.iter().zip(&widths).map(|(cell, width)| format!("{cell:0$}", (width + gap).min(9_999))).collect();
        text += line.trim_end();
        text.push('\n');
    }
    text
}

/// A header row from names with `|` between them.
pub(crate) fn header(names: &str) -> Vec<String> {
    names.split('|').map(str::to_owned).collect()
}

/// Rows under a header, whose names have `|` between them.
pub(crate) fn with_header(names: &str, rows: impl Iterator<Item = Vec<String>>, gap: usize) -> String {
    render(&std::iter::once(header(names)).chain(rows).collect::<Vec<_>>(), gap)
}
