//! Where the cursor stands in an unfinished expression, worked out from the tokens before it.

use std::ops::Range;

use hclx::syntax::{self, TokenKind};

/// The surroundings of the end of a text.
pub(super) struct Cursor<'a> {
    text: &'a str,
    /// The brackets and templates that are open, from the outermost. The first stands for the whole text.
    frames: Vec<Frame<'a>>,
    /// The latest token and the one before it.
    latest: [Option<Token<'a>>; 2],
}

/// What is being typed.
pub(super) enum Place<'a> {
    /// A first word.
    Name,
    /// A word after `namespace`, which ends in `::`.
    Function { namespace: &'a str },
    /// A word after a dot.
    Attribute(Operand<'a>),
    /// A quoted key after a bracket, up to its closing quote.
    Key(Operand<'a>),
    /// Text, a comment or a number.
    Literal,
}

/// A term and its steps so far.
#[derive(Clone, Copy)]
pub(super) struct Operand<'a> {
    pub text: &'a str,
    /// How many splats a further step would apply within.
    pub splats: usize,
}

/// The head of a loop around the cursor.
pub(super) struct Head<'a>(pub &'a str);

impl<'a> Head<'a> {
    /// The `k` and `v` of `for k, v in xs`.
    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let text = self.0;
        let words = syntax::tokens(text).map(move |(_, span)| &text[span.range()]);
        words.skip(1).take_while(|word| *word != "in").filter(|word| *word != ",")
    }
}

#[derive(Clone, Copy)]
struct Token<'a> {
    kind: TokenKind,
    text: &'a str,
    start: usize,
}

#[derive(Default)]
struct Frame<'a> {
    /// The token that opened it.
    opener: &'a str,
    /// Where its content starts.
    start: usize,
    /// The operand that the opener follows: a function's name, or what is indexed.
    subject: Option<Operand<'a>>,
    commas: usize,
    /// The operand that is being read, and its splats.
    operand: Option<(usize, usize)>,
    /// Where the head of a loop starts, while it is being read.
    head_start: Option<usize>,
    /// The conditionals that still lack their colon.
    conditionals: usize,
    /// The loops whose names are in scope. Only a template can have several.
    heads: Vec<Range<usize>>,
}

impl<'a> Cursor<'a> {
    pub fn at_end_of(text: &'a str) -> Self {
        let mut cursor = Self { text, frames: vec![Frame::default()], latest: [None; 2] };
        for (kind, span) in syntax::tokens(text) {
            let token = Token { kind, text: &text[span.range()], start: span.range().start };
            cursor.read(token);
            cursor.latest = [Some(token), cursor.latest[0]];
        }
        cursor
    }

    /// What is being typed, and where it starts. An attribute starts at its dot.
    pub fn place(&self) -> (Place<'a>, usize) {
        if let Some((operand, start)) = self.open_key() {
            return (Place::Key(operand), start);
        }
        let touching = self.latest[0].filter(|token| token.start + token.text.len() == self.text.len());
        let (before, start) = match touching.map(|token| (token.kind, token.start)) {
            _ if self.top().is_template() => return (Place::Literal, 0),
            Some((TokenKind::Name | TokenKind::Keyword, start)) => (self.latest[1], start),
            Some((TokenKind::Comment | TokenKind::String | TokenKind::Number, _)) => {
                return (Place::Literal, 0);
            }
            _ => (self.latest[0], self.text.len()),
        };
        match before.map(|token| (token.text, token.start)) {
            Some((".", dot)) => (self.operand_before(dot).map_or(Place::Literal, Place::Attribute), dot),
            Some(("::", _)) if let Some(operand) = self.operand_before(start) => {
                (Place::Function { namespace: operand.text }, start)
            }
            _ => (Place::Name, start),
        }
    }

    /// The loops around the cursor, from the outermost.
    pub fn heads(&self) -> Vec<Head<'a>> {
        self.frames.iter().flat_map(|frame| &frame.heads).map(|head| Head(&self.text[head.clone()])).collect()
    }

    /// The name of the innermost open call, and the position of the argument at the cursor.
    pub fn call(&self) -> Option<(&'a str, usize)> {
        let mut parentheses = self.frames.iter().rev().filter(|frame| frame.opener == "(");
        parentheses.find_map(|frame| Some((frame.subject?.text, frame.commas)))
    }

    /// What closes the innermost open bracket or template.
    pub fn awaited(&self) -> Option<&'a str> {
        self.top().closer()
    }

    /// What is indexed and where the key starts, if nothing but an open string follows the bracket.
    fn open_key(&self) -> Option<(Operand<'a>, usize)> {
        let (index, key_start) = match &self.frames[..] {
            [.., index, string] if string.opener == "\"" => (index, string.start - 1),
            [.., index] => (index, self.text.len()),
            [] => return None,
        };
        let is_key = index.opener == "[" && self.text[index.start..key_start].trim().is_empty();
        index.subject.filter(|_| is_key).map(|operand| (operand, key_start))
    }

    fn top(&self) -> &Frame<'a> {
        self.frames.last().expect("the outermost frame is never closed")
    }

    fn top_mut(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("the outermost frame is never closed")
    }

    fn operand_before(&self, end: usize) -> Option<Operand<'a>> {
        let (start, splats) = self.top().operand?;
        Some(Operand { text: self.text.get(start..end)?.trim_end(), splats })
    }

    fn read(&mut self, token: Token<'a>) {
        let is_step = self.latest[0].is_some_and(|before| matches!(before.text, "." | "::"));
        let frame = self.top_mut();
        match (token.kind, token.text) {
            (TokenKind::Comment, _) | (TokenKind::Punctuation, "." | "::") => {}
            (TokenKind::String, text) if frame.is_template() => {
                // Of a heredoc's lines, only the last lacks its newline.
                if frame.closer() == Some(text.trim_start()) {
                    self.close(token);
                }
            }
            (TokenKind::String, text) if text == "\"" || text.starts_with("<<") => self.open(token),
            (TokenKind::Bracket, ")" | "]" | "}" | "~}") => self.close(token),
            (TokenKind::Bracket, _) => self.open(token),
            (TokenKind::Punctuation, "*") if is_step => frame.add_splat(),
            (TokenKind::Name | TokenKind::Number, _) if is_step => {}
            (TokenKind::Name | TokenKind::Number | TokenKind::String, _) => {
                frame.operand = Some((token.start, 0))
            }
            _ => frame.read_separator(token),
        }
    }

    fn open(&mut self, token: Token<'a>) {
        let subject = self.operand_before(token.start).filter(|_| matches!(token.text, "(" | "["));
        if subject.is_none() {
            self.top_mut().operand = Some((token.start, 0));
        }
        let start = token.start + token.text.len();
        self.frames.push(Frame { opener: token.text, start, subject, ..Frame::default() });
    }

    fn close(&mut self, token: Token<'a>) {
        let Some(closed) = (self.frames.len() > 1).then(|| self.frames.pop()).flatten() else { return };
        let content = self.text[closed.start..token.start].trim();
        let frame = self.top_mut();
        match (closed.opener, content) {
            ("[", "*") => frame.add_splat(),
            ("%{" | "%{~", "endfor") => _ = frame.heads.pop(),
            ("%{" | "%{~", _) => frame.heads.extend(closed.head_start.map(|start| start..token.start)),
            _ => {}
        }
    }
}

impl<'a> Frame<'a> {
    fn is_template(&self) -> bool {
        self.opener == "\"" || self.opener.starts_with("<<")
    }

    fn closer(&self) -> Option<&'a str> {
        Some(match self.opener {
            "" => return None,
            "(" => ")",
            "[" => "]",
            "\"" => "\"",
            heredoc if heredoc.starts_with("<<") => heredoc.trim_start_matches(['<', '-']).trim_end(),
            _ => "}",
        })
    }

    fn add_splat(&mut self) {
        self.operand = self.operand.map(|(start, splats)| (start, splats + 1));
    }

    /// Takes in a keyword or an operator.
    fn read_separator(&mut self, token: Token<'_>) {
        self.operand = None;
        match token.text {
            "for" => self.head_start = Some(token.start),
            "," => self.commas += 1,
            "?" => self.conditionals += 1,
            ":" if self.conditionals > 0 => self.conditionals -= 1,
            ":" => self.heads.extend(self.head_start.take().map(|start| start..token.start)),
            _ => {}
        }
    }
}
