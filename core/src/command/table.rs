//! Columns as Go's tabwriter aligns them.

/// Tabs after this many columns are text.
const TAB_COLUMNS: usize = 6;

/// Pads every cell but the last of each row, leaving `gap` spaces between columns. kubectl's gap is 3.
pub(crate) fn render(rows: &[Vec<String>], gap: usize) -> String {
    render_at_least(rows, gap, &mut Vec::new())
}

/// As [`render`], for rows that go on a table whose columns have these widths so far.
pub(crate) fn render_at_least(rows: &[Vec<String>], gap: usize, widths: &mut Vec<usize>) -> String {
    for row in rows {
        widths.resize(widths.len().max(row.len()), 0);
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }
    let mut text = String::new();
    for row in rows {
        let line: String =
            row.iter().zip(&*widths).map(|(cell, width)| format!("{cell:0$}", (width + gap).min(9_999))).collect();
        text += line.trim_end();
        text.push('\n');
    }
    text
}

/// Aligns a text whose cells end in tabs. A column reaches as far up and down as the lines have a cell in it.
pub(crate) fn align_tabs(text: &str) -> String {
    let mut lines: Vec<Vec<String>> =
        text.lines().map(|line| line.splitn(TAB_COLUMNS, '\t').map(str::to_owned).collect()).collect();
    for column in 0..TAB_COLUMNS {
        let has_cell = |line: &Vec<String>| line.len() > column + 1;
        for block in lines.chunk_by_mut(|one, next| has_cell(one) == has_cell(next)).filter(|block| has_cell(&block[0]))
        {
            let width = block.iter().map(|line| line[column].chars().count()).max().unwrap_or(0).min(9_999) + 2;
            block.iter_mut().for_each(|line| line[column] = format!("{:width$}", line[column]));
        }
    }
    lines.iter().map(|line| line.concat().trim_end().to_owned() + "\n").collect()
}

/// A header row from names with `|` between them.
pub(crate) fn header(names: &str) -> Vec<String> {
    names.split('|').map(str::to_owned).collect()
}

/// Rows under a header, whose names have `|` between them.
pub(crate) fn with_header(names: &str, rows: impl Iterator<Item = Vec<String>>, gap: usize) -> String {
    render(&std::iter::once(header(names)).chain(rows).collect::<Vec<_>>(), gap)
}
