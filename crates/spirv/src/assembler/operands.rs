//! The operands of one instruction, led by the grammar.

use super::ids::MAX_NAMES;
use super::tokens::{Token, unquote};
use super::{Assembler, Error, fail};
use crate::numbers::NumberType;
use crate::{Category, Count, Entry, Kind, Op, encode_string};

impl<'a> Assembler<'a> {
    /// Reads the operands of the instruction whose first word is at `start`.
    pub(super) fn operands(
        &mut self,
        entry: Entry,
        opcode: Token<'a>,
        mut result: Option<Token<'a>>,
        start: usize,
    ) -> Result<(), Error> {
        self.pending.clear();
        self.pending.extend(entry.operands().rev());
        while let Some((kind, count)) = self.pending.pop() {
            if let Some(result) = result.take_if(|_| kind == Kind::IdResult) {
                self.id(result)?;
                continue;
            }
            let Some(token) = self.tokens.peek().filter(|_| !self.tokens.is_at_instruction()) else {
                if count == Count::One {
                    return fail(opcode, format!("{} lacks an operand: {}", entry.name(), describe(kind)));
                }
                continue;
            };
            self.tokens.next();
            if token.text.starts_with('!') {
                // The grammar cannot say what follows a raw word.
                self.raw_word(token)?;
                result.map_or(Ok(()), |result| self.id(result))?;
                return self.raw_words();
            }
            if count == Count::Any {
                self.pending.push((kind, count));
            }
            self.operand(kind, token, start)?;
        }
        let is_surplus = self.tokens.peek().is_some_and(|next| next.text.starts_with('!') && !next.starts_line);
        if is_surplus { self.raw_words() } else { Ok(()) }
    }

    fn operand(&mut self, kind: Kind, token: Token<'a>, start: usize) -> Result<(), Error> {
        let op = Op(self.words[start]);
        match kind {
            Kind::PairIdRefIdRef | Kind::PairIdRefLiteralInteger => {
                self.pending
                    .push((if kind == Kind::PairIdRefIdRef { Kind::IdRef } else { Kind::LiteralInteger }, Count::One));
                self.id(token)
            }
            Kind::PairLiteralIntegerIdRef | Kind::LiteralContextDependentNumber => {
                self.pending.extend((op == Op::Switch).then_some((Kind::IdRef, Count::One)));
                // The first operand is the result type, or the selector.
                match self.number_types.get(&self.words[start + 1]) {
                    Some(&ty) => self.number(ty, token),
                    None => {
                        fail(token, "the type of this literal is not an integer or float type that is declared above")
                    }
                }
            }
            Kind::LiteralString => self.string(token),
            Kind::LiteralFloat => self.number(NumberType::SINGLE, token),
            Kind::LiteralInteger if matches!(op, Op::ExtInst | Op::ConstantDataKHR | Op::SpecConstantDataKHR) => {
                self.raw_word(token)
            }
            Kind::LiteralInteger => self.number(NumberType::WORD, token),
            Kind::LiteralExtInstInteger => self.extended_instruction(token),
            Kind::LiteralSpecConstantOpInteger => {
                let Some(entry) = self.look_up(Kind::Op, &format!("Op{}", token.text)) else {
                    return fail(token, "expected an opcode without its `Op`");
                };
                self.words.push(entry.value());
                self.pending = entry
                    .operands()
                    .rev()
                    .filter(|(kind, _)| !matches!(*kind, Kind::IdResultType | Kind::IdResult))
                    .collect();
                Ok(())
            }
            _ if kind.category() == Category::Id => self.id(token),
            _ => self.enumerant(kind, token),
        }
    }

    fn id(&mut self, token: Token<'a>) -> Result<(), Error> {
        let is_name =
            |name: &&str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let Some(name) = token.text.strip_prefix('%').filter(is_name) else {
            return fail(token, "expected an id: a `%`, and then letters, digits or `_`");
        };
        let Some(number) = self.ids.number(name) else { return fail(token, format!("the limit is {MAX_NAMES} ids")) };
        self.words.push(number);
        Ok(())
    }

    fn number(&mut self, ty: NumberType, token: Token<'a>) -> Result<(), Error> {
        let bits = ty.parse(token.text).or_else(|message| fail(token, message))?;
        self.words.extend([bits as u32, (bits >> 32) as u32].into_iter().take(ty.words()));
        Ok(())
    }

    fn string(&mut self, token: Token<'a>) -> Result<(), Error> {
        match unquote(token.text) {
            Some(text) if text.contains('\0') => return fail(token, "a string cannot hold a null character"),
            Some(text) => self.words.extend(encode_string(&text).map(|operand| operand.word())),
            None if token.text.starts_with('"') => {
                return fail(Token { text: "\"", ..token }, "this string does not end at a closing quote");
            }
            None => return fail(token, "expected a string in quotes"),
        }
        Ok(())
    }

    /// One name, or several bits joined by `|`.
    fn enumerant(&mut self, kind: Kind, token: Token<'a>) -> Result<(), Error> {
        let is_mask = kind.category() == Category::Bits;
        let mut entries = Vec::new();
        let mut start = token.start;
        for text in token.text.split(|character| is_mask && character == '|') {
            let Some(entry) = self.look_up(kind, text) else {
                return fail(Token { text, start, ..token }, format!("expected {}", describe(kind)));
            };
            entries.push(entry);
            start += text.len() + 1;
        }
        // Parameters follow in the order of the bits.
        entries.sort_by_key(|entry| entry.value());
        entries.dedup_by_key(|entry| entry.value());
        self.words.push(entries.iter().fold(0, |mask, entry| mask | entry.value()));
        self.pending.extend(entries.iter().rev().flat_map(|entry| entry.operands().rev()));
        Ok(())
    }

    fn extended_instruction(&mut self, token: Token<'a>) -> Result<(), Error> {
        let Some(&set) = self.words.last().and_then(|set| self.imports.get(set)) else {
            return fail(token, "the id before this is no OpExtInstImport that is declared above");
        };
        self.pending.clear();
        if let Some(entry) = set.and_then(|set| self.look_up(set, token.text)) {
            self.words.push(entry.value());
            self.pending.extend((set != Some(Kind::Glsl)).then_some((Kind::IdRef, Count::Any)));
            if matches!(set, Some(Kind::Glsl | Kind::OldDebugInfo | Kind::OpenClDebugInfo)) {
                self.pending.extend(entry.operands().rev());
            }
            return Ok(());
        }
        if !token.text.starts_with(|first: char| first.is_ascii_digit()) {
            let known = if set.is_some() {
                "the set has no such instruction"
            } else {
                "the instructions of this set can only be given by number"
            };
            return fail(token, known);
        }
        self.pending.push((Kind::LiteralInteger, Count::Any));
        self.number(NumberType::WORD, token)
    }

    /// Reads on to the next instruction, without the grammar.
    pub(super) fn raw_words(&mut self) -> Result<(), Error> {
        while !self.tokens.is_at_instruction() {
            self.tokens.next().map_or(Ok(()), |token| self.raw_word(token))?;
        }
        Ok(())
    }

    /// An id, a string, `!7`, or a number of one word.
    pub(super) fn raw_word(&mut self, token: Token<'a>) -> Result<(), Error> {
        const SIGNED: NumberType = NumberType::Integer { width: 32, is_signed: true };
        match token.text.as_bytes() {
            [b'%', ..] => self.id(token),
            [b'"', ..] => self.string(token),
            [b'!', ..] => {
                self.number(NumberType::WORD, Token { text: &token.text[1..], start: token.start + 1, ..token })
            }
            bytes if bytes.contains(&b'.') => self.number(NumberType::SINGLE, token),
            [b'-', ..] => self.number(SIGNED, token),
            _ => self.number(NumberType::WORD, token),
        }
    }
}

fn describe(kind: Kind) -> String {
    match kind.category() {
        _ if kind == Kind::LiteralString => "a string".into(),
        Category::Id => "an id".into(),
        Category::Values | Category::Bits => {
            let examples: Vec<&str> = kind.entries().take(3).map(Entry::name).collect();
            format!("a name of the kind {}, such as {}", kind.name(), examples.join(" or "))
        }
        _ => "a number".into(),
    }
}
