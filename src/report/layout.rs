//! Which columns of a table stay in line on a narrow terminal. No word is ever broken.

use console::measure_text_width;
use textwrap::{Options, WordSeparator, WordSplitter};

use super::escape::printable;

pub const GAP: usize = 2;
/// Wrapped text needs this much room to be read.
const NARROWEST_WRAPPED: usize = 30;

/// From the most important.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// What a row is about.
    Subject,
    Outcome,
    Major,
    Ordinary,
    /// Only `-o wide` keeps it where it does not fit.
    Minor,
    Message,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    InLine {
        width: usize,
    },
    /// On a line of its own below each row.
    Folded,
    /// Once below the table, since every row has the same.
    Common,
    LeftOut,
}

/// A column's cells, measured.
pub struct Extent {
    rank: Rank,
    width: usize,
    longest_word: usize,
    /// These two leave out empty cells.
    first_cell: Option<String>,
    cells: usize,
    varies: bool,
}

impl Extent {
    pub fn new(title: &str, rank: Rank) -> Self {
        let (width, longest_word) = (title.len(), title.len());
        Self { rank, width, longest_word, first_cell: None, cells: 0, varies: false }
    }

    pub fn add(&mut self, cell: &str) {
        if cell.is_empty() {
            self.varies = true;
            return;
        }
        let width = width_of(cell);
        self.width = self.width.max(width);
        if width > self.longest_word {
            self.longest_word = cell.split(' ').map(width_of).fold(self.longest_word, usize::max);
        }
        self.cells += 1;
        self.varies |= self.first_cell.get_or_insert_with(|| cell.to_owned()) != cell;
    }

    pub fn has_text(&self) -> bool {
        self.cells > 0
    }

    /// What every row has, if there are several and they agree.
    pub fn common_cell(&self) -> Option<&str> {
        self.first_cell.as_deref().filter(|_| self.cells > 1 && !self.varies && self.rank != Rank::Outcome)
    }

    fn importance(&self) -> Rank {
        if self.common_cell().is_some() { self.rank.max(Rank::Minor) } else { self.rank }
    }
}

/// Columns stay by importance, then from the left, for as long as they fit. The first to be taken always stays, and
/// only the last may be wrapped.
pub fn arrange(columns: &[&Extent], terminal: Option<usize>, keeps_minor: bool) -> Vec<Place> {
    let Some(terminal) = terminal else {
        return columns.iter().map(|column| Place::InLine { width: column.width }).collect();
    };
    let elsewhere = |column: &&Extent| match column.common_cell() {
        Some(_) => Place::Common,
        None if column.rank == Rank::Minor && !keeps_minor => Place::LeftOut,
        None => Place::Folded,
    };
    let mut places: Vec<Place> = columns.iter().map(elsewhere).collect();
    let mut order = Vec::from_iter(0..columns.len());
    order.sort_by_key(|index| (columns[*index].importance(), columns[*index].common_cell().is_none()));

    // The last column needs no gap after it.
    let mut room = terminal + GAP;
    for (turn, index) in order.into_iter().enumerate() {
        let Extent { width, longest_word, .. } = *columns[index];
        let may_wrap = index + 1 == columns.len() && turn > 0;
        let width = if may_wrap { width.min(longest_word.max(NARROWEST_WRAPPED)) } else { width };
        if width + GAP > room && turn > 0 {
            break;
        }
        room = room.saturating_sub(width + GAP);
        places[index] = Place::InLine { width };
    }
    if let (Some(Place::InLine { width }), Some(last)) = (places.last_mut(), columns.last()) {
        *width = last.width.min(*width + room);
    }
    places
}

pub fn width_of(text: &str) -> usize {
    let text = printable(text);
    if text.is_ascii() { text.len() } else { measure_text_width(&text) }
}

/// Breaks at spaces, and after the namespace of a name that no line could hold with it. A word that is still too long
/// sticks out. `indent` stands before all lines but the first.
pub fn wrap(text: &str, width: usize, indent: &str) -> Vec<String> {
    let is_too_long = |word: &str| indent.len() + width_of(word) > width;
    let words = text.split(' ').map(|word| if is_too_long(word) { word.replacen('/', "/ ", 1) } else { word.into() });
    let text = Vec::from_iter(words).join(" ");
    let options = Options::new(width)
        .break_words(false)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .subsequent_indent(indent);
    textwrap::wrap(&printable(&text), options).into_iter().map(Into::into).collect()
}

/// Puts as many of the pieces on each line as fit, and breaks one only if it needs more than a line.
pub fn pack(pieces: impl IntoIterator<Item = String>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        match lines.last_mut() {
            Some(line) if width_of(line) + GAP + width_of(&piece) <= width => *line += &format!("{:GAP$}{piece}", ""),
            _ => lines.extend(wrap(&piece, width, "  ")),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::Place::{Common, Folded, InLine, LeftOut};
    use super::*;

    fn extent(rank: Rank, cells: [&str; 2]) -> Extent {
        let mut extent = Extent::new("T", rank);
        cells.iter().for_each(|cell| extent.add(cell));
        extent
    }

    #[test]
    fn the_least_important_columns_give_way_first() {
        let columns = [
            extent(Rank::Major, ["shop", "shop"]),
            extent(Rank::Subject, ["web-5c8d-h", "db"]),
            extent(Rank::Minor, ["123", ""]),
            extent(Rank::Ordinary, ["node-1", "node-2"]),
            extent(Rank::Outcome, ["evict", "evict"]),
        ];
        let [namespace, name, minor, node, outcome] = [4, 10, 3, 6, 5].map(|width| InLine { width });
        for (terminal, keeps_minor, expected) in [
            (36, false, [namespace, name, minor, node, outcome]),
            (35, false, [namespace, name, LeftOut, node, outcome]),
            (35, true, [namespace, name, Folded, node, outcome]),
            (30, false, [Common, name, LeftOut, node, outcome]),
            (24, false, [Common, name, LeftOut, Folded, outcome]),
            (3, false, [Common, name, LeftOut, Folded, Folded]),
        ] {
            assert_eq!(arrange(&columns.each_ref(), Some(terminal), keeps_minor), expected, "{terminal}");
        }
    }

    #[test]
    fn the_last_column_wraps_in_the_room_that_is_left_if_its_longest_word_fits() {
        let place_of = |text: &str, terminal| {
            arrange(&[&extent(Rank::Subject, ["a", "b"]), &extent(Rank::Message, [text, ""])], Some(terminal), true)[1]
        };
        assert_eq!(place_of(&"word ".repeat(20), 50), InLine { width: 47 });
        assert_eq!(place_of(&"word ".repeat(20), 32), Folded);
        assert_eq!(place_of(&format!("on {}", "n".repeat(48)), 50), Folded);
        let escaped = [&extent(Rank::Subject, ["a", "b"]), &extent(Rank::Message, ["seven--", &"\x1b".repeat(7)])];
        assert_eq!(arrange(&escaped, Some(40), true)[1], Folded);
    }

    #[test]
    fn a_name_is_never_broken_and_parts_from_its_namespace_only_if_it_must() {
        assert_eq!(wrap("on shop/web-5c8d-h2vqx now", 20, " "), ["on", " shop/web-5c8d-h2vqx", " now"]);
        assert_eq!(wrap("on shop/web-5c8d-h2vqx now", 10, " "), ["on shop/", " web-5c8d-h2vqx", " now"]);
    }
}
