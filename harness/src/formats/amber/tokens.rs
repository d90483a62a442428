//! The words of a script, line by line. AmberScript and VkScript share their rules: `#` starts a
//! comment, `\` continues a line, and brackets and commas are words of their own.

use super::types::Number;

/// What is wrong with a script, and where.
#[derive(Debug, PartialEq)]
pub(super) struct Fault {
    /// From 1.
    pub line: usize,
    pub message: String,
}

pub(super) type Result<T> = std::result::Result<T, Fault>;

#[derive(Clone)]
pub(super) struct Tokens<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, first_line: usize) -> Tokens<'a> {
        Tokens {
            rest: text,
            line: first_line,
        }
    }

    pub fn line(&self) -> usize {
        self.line
    }

    pub fn fault(&self, message: impl ToString) -> Fault {
        Fault {
            line: self.line,
            message: message.to_string(),
        }
    }

    pub fn fail<T>(&self, message: impl ToString) -> Result<T> {
        Err(self.fault(message))
    }

    /// Moves to the next word or to the end of the line.
    fn skip_blanks(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches(is_blank);
            if self.rest.starts_with('#') {
                self.rest = self.rest.trim_start_matches(|letter| letter != '\n');
            }
            let Some(next_line) = after_continuation(self.rest) else {
                return;
            };
            (self.rest, self.line) = (next_line, self.line + 1);
        }
    }

    /// The next word of this line. One in quotes keeps them.
    pub fn next(&mut self) -> Option<&'a str> {
        self.skip_blanks();
        let first = self.rest.chars().next().filter(|&first| first != '\n')?;
        let ends_word = |(at, letter): (usize, char)| match letter {
            '\n' => true,
            _ if first == '"' => at > 1 && self.rest[..at].ends_with('"'),
            '#' => first.is_ascii_digit() || first == '-',
            _ => {
                is_blank(letter)
                    || "(),".contains(letter)
                    || "(),".contains(first)
                    || after_continuation(&self.rest[at..]).is_some()
            }
        };
        let end = self
            .rest
            .char_indices()
            .skip(1)
            .find(|&place| ends_word(place));
        let word;
        (word, self.rest) = self
            .rest
            .split_at(end.map_or(self.rest.len(), |(at, _)| at));
        Some(word)
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.clone().next()
    }

    /// The next word, on this line or a later one.
    pub fn next_on_any_line(&mut self) -> Option<&'a str> {
        self.skip_empty_lines();
        self.next()
    }

    /// Moves to the next word, on whichever line it is. Returns whether there is one.
    pub fn skip_empty_lines(&mut self) -> bool {
        self.skip_blanks();
        while let Some(next_line) = self.rest.strip_prefix('\n') {
            (self.rest, self.line) = (next_line, self.line + 1);
            self.skip_blanks();
        }
        !self.rest.is_empty()
    }

    /// The next word of a block that began at the line `start`, or `None` at its `END`.
    pub fn next_in_block(&mut self, block: &str, start: usize) -> Result<Option<&'a str>> {
        match self.next_on_any_line() {
            Some("END") => Ok(None),
            Some(word) => Ok(Some(word)),
            None => Err(unended(block, start)),
        }
    }

    /// The lines after this one, up to an `END` that ends its line.
    pub fn text_block(&mut self, block: &str) -> Result<&'a str> {
        self.end_line()?;
        let text = self.rest.strip_prefix('\n').unwrap_or(self.rest);
        let is_end = |&at: &usize| {
            let is_word = !text[..at].ends_with(|it: char| it.is_alphanumeric() || it == '_');
            let after = text[at + "END".len()..].trim_start_matches(is_blank);
            is_word && (after.is_empty() || after.starts_with(['\n', '#']))
        };
        let end = text.match_indices("END").map(|(at, _)| at).find(is_end);
        let end = end.ok_or_else(|| unended(block, self.line))?;
        self.line += 1 + text[..end].matches('\n').count();
        self.rest = &text[end + "END".len()..];
        Ok(&text[..end])
    }

    pub fn end_line(&mut self) -> Result<()> {
        match self.next() {
            Some(word) => self.fail(format!("the line should end before `{word}`")),
            None => Ok(()),
        }
    }

    /// Takes the next word if it is `keyword`.
    pub fn takes(&mut self, keyword: &str) -> bool {
        let is_next = self.peek() == Some(keyword);
        if is_next {
            self.next();
        }
        is_next
    }

    pub fn expect(&mut self, keyword: &str) -> Result<()> {
        self.parse(&format!("`{keyword}`"), |word| {
            (word == keyword).then_some(())
        })
    }

    /// Reads the next word by `read`. `what` names what belongs there.
    pub fn parse<T>(&mut self, what: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        match self.next() {
            Some(word) => read(word).ok_or_else(|| self.unexpected(what, word)),
            None => self.fail(format!("expected {what} before the end of the line")),
        }
    }

    pub fn unexpected(&self, what: &str, word: &str) -> Fault {
        self.fault(format!("expected {what}, and found `{word}`"))
    }

    pub fn word(&mut self, what: &str) -> Result<&'a str> {
        self.parse(what, Some)
    }

    /// A word that may be in quotes.
    pub fn path(&mut self) -> Result<&'a str> {
        Ok(self.word("a path")?.trim_matches('"'))
    }

    pub fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<T> {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        self.parse(&format!("one of {}", names.join(", ")), |word| {
            choices
                .iter()
                .find(|(name, _)| *name == word)
                .map(|(_, value)| *value)
        })
    }

    /// A value that is written by its own name.
    pub fn named<T: std::str::FromStr>(&mut self, what: &str) -> Result<T> {
        self.parse(what, |word| word.parse().ok())
    }

    pub fn switch(&mut self) -> Result<bool> {
        self.choice(&[("on", true), ("off", false)])
    }

    pub fn number(&mut self) -> Result<Number> {
        self.parse("a number", Number::parse)
    }

    pub fn has_number(&self) -> bool {
        self.peek().and_then(Number::parse).is_some()
    }

    pub fn float(&mut self) -> Result<f32> {
        Ok(self.number()?.to_f64() as f32)
    }

    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let what = format!("a whole number of {} bits", 8 * size_of::<T>());
        self.parse(&what, |word| Number::parse(word)?.to_integer())
    }

    /// A stencil's mask or reference. Vulkan takes 32 bits, and uses the low 8.
    pub fn stencil_bits(&mut self) -> Result<u8> {
        Ok(self.integer::<u32>()? as u8)
    }

    pub fn positive(&mut self) -> Result<u32> {
        self.parse("a whole number above zero", |word| {
            Number::parse(word)?.to_integer().filter(|&count| count > 0)
        })
    }

    /// `N` values in a row.
    pub fn several<T: Copy + Default, const N: usize>(
        &mut self,
        read: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<[T; N]> {
        let mut values = [T::default(); N];
        for value in &mut values {
            *value = read(self)?;
        }
        Ok(values)
    }

    /// At least one number, and all those that follow it on the line.
    pub fn numbers(&mut self) -> Result<Vec<Number>> {
        let mut numbers = vec![self.number()?];
        while self.peek().is_some() {
            numbers.push(self.number()?);
        }
        Ok(numbers)
    }
}

fn is_blank(letter: char) -> bool {
    letter != '\n' && letter.is_whitespace()
}

fn after_continuation(text: &str) -> Option<&str> {
    text.strip_prefix('\\')?
        .trim_start_matches(is_blank)
        .strip_prefix('\n')
}

fn unended(block: &str, line: usize) -> Fault {
    Fault {
        line,
        message: format!("this {block} has no END"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_ends_at_a_comment_and_goes_on_after_a_backslash() {
        let mut tokens = Tokens::new("a\t(1,2.5) \\ \n \"b c\" 3# note\n\nd#e", 1);
        let line: Vec<_> = std::iter::from_fn(|| tokens.next()).collect();
        assert_eq!(line, ["a", "(", "1", ",", "2.5", ")", "\"b c\"", "3"]);
        assert_eq!((tokens.next_on_any_line(), tokens.line()), (Some("d#e"), 4));
        assert_eq!(tokens.next_on_any_line(), None);
    }

    #[test]
    fn a_shader_may_hold_the_letters_of_end() {
        let mut tokens = Tokens::new("\n#define BLEND\nint END = 1;\n} END # shader\nRUN", 7);
        assert_eq!(
            tokens.text_block("SHADER"),
            Ok("#define BLEND\nint END = 1;\n} ")
        );
        assert_eq!(
            (tokens.next_on_any_line(), tokens.line()),
            (Some("RUN"), 11)
        );
    }
}
