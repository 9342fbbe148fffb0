//! A table of plain text, for the page and for a spreadsheet.

use crate::prose::escape;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sheet {
    pub title: &'static str,
    /// ASCII, since some browsers spoil other names of downloads.
    pub file_name: &'static str,
    pub head: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Sheet {
    /// UTF-8 with a byte order mark, without which Korean Excel would read it as CP949.
    pub fn to_csv(&self) -> String {
        let line = |cells: &Vec<String>| cells.iter().map(|cell| csv_cell(cell)).collect::<Vec<_>>().join(",") + "\r\n";
        format!("\u{feff}{}{}", line(&self.head), self.rows.iter().map(line).collect::<String>())
    }

    /// Every cell is escaped. The first of a row is its heading.
    pub fn to_html(&self) -> String {
        self.to_html_with(&[])
    }

    /// With one more cell in each row, which is HTML of ours.
    pub(super) fn to_html_with(&self, last_cells: &[String]) -> String {
        let mut html = format!("<table aria-label=\"{}\"><thead><tr>", self.title);
        html.extend(self.head.iter().map(|cell| format!("<th scope=\"col\">{}</th>", escape(cell))));
        html += if last_cells.is_empty() { "" } else { "<th scope=\"col\">링크</th>" };
        html += "</tr></thead><tbody>";
        for (index, (first, rest)) in self.rows.iter().filter_map(|row| row.split_first()).enumerate() {
            html += &format!("<tr><th scope=\"row\">{}</th>", escape(first));
            html.extend(rest.iter().map(|cell| format!("<td>{}</td>", escape(cell))));
            html.extend(last_cells.get(index).map(|cell| format!("<td>{cell}</td>")));
            html += "</tr>";
        }
        html + "</tbody></table>"
    }
}

/// A spreadsheet runs a cell that begins like a formula, quoted or not. An apostrophe keeps it text.
fn csv_cell(text: &str) -> String {
    let is_formula = text.trim_start_matches(|c: char| c.is_whitespace() || c.is_control()).starts_with(FORMULA_SIGNS);
    format!("\"{}{}\"", if is_formula { "'" } else { "" }, text.replace('"', "\"\""))
}

/// East Asian versions of Excel also take the full-width forms.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
