//! Markdown in which text from a cluster stays text.
//!
//! A backslash does not keep GitHub from making a mention, a link or an emoji, so any word that could be more than
//! text goes into a code span.

use std::io::{self, Write};

use super::escape::printable;

pub fn table(out: &mut dyn Write, titles: &[&str], rows: impl Iterator<Item = Vec<String>>) -> io::Result<()> {
    writeln!(out, "| {} |\n|{}", titles.join(" | "), "---|".repeat(titles.len()))?;
    for row in rows {
        writeln!(out, "| {} |", Vec::from_iter(row.iter().map(|cell| inline(cell))).join(" | "))?;
    }
    writeln!(out)
}

/// An indented line becomes an item of a list.
pub fn paragraph(out: &mut dyn Write, text: &str, is_heading: bool) -> io::Result<()> {
    let mark = match text {
        "" => return Ok(()),
        _ if is_heading => "#### ",
        _ if text.starts_with(' ') => "- ",
        _ => "",
    };
    writeln!(out, "{mark}{}\n", inline(text))
}

/// `lines` are printable already.
pub fn fenced(out: &mut dyn Write, language: &str, lines: &str) -> io::Result<()> {
    let fence = "`".repeat(3.max(most_backticks(lines) + 1));
    writeln!(out, "{fence}{language}\n{}\n{fence}\n", lines.trim_end())
}

fn inline(text: &str) -> String {
    let text = printable(text);
    let words = text.split(' ').filter(|word| !word.is_empty()).enumerate();
    Vec::from_iter(words.map(|(position, word)| inline_word(word, position == 0))).join(" ")
}

fn inline_word(word: &str, is_first: bool) -> String {
    let opened = word.trim_start_matches('(');
    let core = opened.trim_end_matches([')', ',', '.', ';', ':']);
    let (before, after) = (&word[..word.len() - opened.len()], &opened[core.len()..]);
    let numbers_a_list = is_first && after.starts_with(['.', ')']) && core.bytes().all(|byte| byte.is_ascii_digit());
    if is_plain(core) && !numbers_a_list || word == ">" && !is_first {
        return word.to_owned();
    }
    // A bar ends a table's cell even within a code span.
    format!("{before}{}{after}", Vec::from_iter(core.split('|').map(code)).join("\\|"))
}

fn is_plain(word: &str) -> bool {
    let is_harmless = |c: char| !c.is_ascii_punctuation() || "-/%=,'\".+".contains(c);
    let is_signed_number = word.strip_prefix('+').is_some_and(|rest| rest.parse::<u64>().is_ok());
    let may_be_a_host = word.split('.').skip(1).any(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()));
    let may_be_a_commit = word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let lower = word.to_lowercase();
    let may_be_a_link = may_be_a_host || may_be_a_commit || lower.contains("www.") || lower.starts_with("gh-");
    is_signed_number || word.chars().all(is_harmless) && !word.starts_with(['-', '+', '=']) && !may_be_a_link
}

fn code(text: &str) -> String {
    let fence = "`".repeat(most_backticks(text) + 1);
    match text {
        "" => String::new(),
        _ if text.contains('`') => format!("{fence} {text} {fence}"),
        _ => format!("{fence}{text}{fence}"),
    }
}

/// In a row.
fn most_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::*;
    use crate::testing::seeded;

    /// What a reader sees, and the elements that it stands in.
    fn rendered(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> (String, Vec<&'static str>) {
        let mut written = Vec::new();
        write(&mut written).unwrap();
        let (mut seen, mut elements) = (String::new(), Vec::new());
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
        for event in Parser::new_ext(&String::from_utf8(written).unwrap(), options) {
            match event {
                Event::Text(text) | Event::Code(text) => seen += &text,
                Event::Start(Tag::Paragraph) => elements.push("paragraph"),
                Event::Start(Tag::TableCell) => elements.push("cell"),
                Event::Start(Tag::CodeBlock(_)) => elements.push("block"),
                Event::Start(Tag::Table(_) | Tag::TableHead | Tag::TableRow) | Event::End(_) => {}
                _ => elements.push("something else"),
            }
        }
        (seen, elements)
    }

    proptest! {
        #![proptest_config(seeded(4096))]

        #[test]
        fn any_text_renders_as_itself(text in "[-a1é`|\\\\*_<>\\[\\]()!#~&;:.+=$\n][-a1é`|\\\\*_<>\\[\\]()!#~&;:.+=$\n ]{0,8}") {
            let expected = Vec::from_iter(printable(&text).split_whitespace()).join(" ");
            prop_assert_eq!(rendered(|out| paragraph(out, &text, false)), (expected.clone(), vec!["paragraph"]));
            let row = vec![text.clone(), "end".to_owned()];
            let in_table = rendered(|out| table(out, &["A", "B"], std::iter::once(row)));
            prop_assert_eq!(in_table, (format!("AB{expected}end"), vec!["cell"; 4]));
        }
    }

    #[test]
    fn what_only_github_or_a_chat_would_interpret_is_code_and_plain_words_stay_plain() {
        assert_eq!(
            inline("@team #12 :tada: https://a.example www.1a (b.example), me@a GH-1 0c42ca4"),
            "`@team` `#12` `:tada`: `https://a.example` `www.1a` (`b.example`), `me@a` `GH-1` `0c42ca4`"
        );
        let plain = "pod shop/web-1 (evict): 5 → 2, 3 > 1, member1 +3; 21.2% of pool=batch.";
        assert_eq!(inline(plain), plain);
    }

    #[test]
    fn no_line_ends_a_fenced_block() {
        assert_eq!(rendered(|out| fenced(out, "diff", "a\n````\n# b")), ("a\n````\n# b\n".to_owned(), vec!["block"]));
    }
}
