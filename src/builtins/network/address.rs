//! IP addresses and prefixes. Unlike `std::net`, OpenTofu reads leading zeros, and as decimal.

use std::fmt::{self, Write};
use std::net::Ipv6Addr;

use crate::text::Str;

/// The bits above an IPv4 address that is written as IPv6.
const MAPPED: u128 = 0xffff;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Address {
    pub bits: u128,
    /// 32 or 128.
    pub width: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Prefix {
    pub first: Address,
    pub length: u32,
}

/// The bytes of the longest IPv6 address, with `/128`.
const LONGEST_TEXT: usize = 49;

/// An address being written, on the stack.
struct Text {
    bytes: [u8; LONGEST_TEXT],
    length: usize,
}

impl Text {
    fn push(&mut self, byte: u8) {
        self.bytes[self.length] = byte;
        self.length += 1;
    }

    fn push_decimal(&mut self, number: u8) {
        if number >= 100 {
            self.push(b'0' + number / 100);
        }
        if number >= 10 {
            self.push(b'0' + number / 10 % 10);
        }
        self.push(b'0' + number % 10);
    }
}

impl Write for Text {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        piece.bytes().for_each(|byte| self.push(byte));
        Ok(())
    }
}

/// The number whose lowest `count` bits are set.
pub(super) fn ones(count: u32) -> u128 {
    u128::MAX.unbounded_shr(128 - count)
}

impl Address {
    pub fn parse(text: &str) -> Option<Self> {
        match parse_v4(text.as_bytes()) {
            Some(bits) => Some(Self { bits: bits.into(), width: 32 }),
            None => parse_v6(text.as_bytes()).map(|bits| Self { bits, width: 128 }),
        }
    }

    /// Another address of the same family.
    pub fn with_bits(self, bits: u128) -> Self {
        Self { bits, ..self }
    }

    /// An IPv4-mapped address as the IPv4 address that it stands for.
    pub fn unmapped(self) -> Self {
        if self.bits >> 32 == MAPPED { Self { bits: self.bits & ones(32), width: 32 } } else { self }
    }

    pub fn is_v4(self) -> bool {
        self.unmapped().width == 32
    }

    pub fn text(self) -> Str {
        self.text_with(None)
    }

    fn text_with(self, length: Option<u32>) -> Str {
        let mut text = Text { bytes: [0; LONGEST_TEXT], length: 0 };
        if self.is_v4() {
            for octet in (self.bits as u32).to_be_bytes() {
                text.push_decimal(octet);
                text.push(b'.');
            }
            text.length -= 1;
        } else {
            write!(text, "{}", Ipv6Addr::from_bits(self.bits)).expect("there is room for any address");
        }
        if let Some(length) = length {
            text.push(b'/');
            text.push_decimal(length as u8);
        }
        Str::normal(str::from_utf8(&text.bytes[..text.length]).unwrap_or_default())
    }
}

impl Prefix {
    /// Reads `address/length`, and drops the address's host bits.
    pub fn parse(text: &str) -> Option<Self> {
        let slash = text.bytes().rposition(|byte| byte == b'/')?;
        let address = Address::parse(&text[..slash])?;
        let length = digits(&text.as_bytes()[slash + 1..], 10, address.width)?;
        Some(Self { first: address.with_bits(address.bits & !ones(address.width - length)), length })
    }

    /// The bits in which its addresses differ.
    pub fn host_mask(self) -> u128 {
        ones(self.first.width - self.length)
    }

    pub fn last(self) -> Address {
        self.first.with_bits(self.first.bits | self.host_mask())
    }

    pub fn contains(self, address: Address) -> bool {
        let address = address.unmapped();
        address.with_bits(address.bits & !self.host_mask()) == self.first.unmapped()
    }

    pub fn text(self) -> Str {
        let dropped = self.first.width - self.first.unmapped().width;
        self.first.text_with(Some(self.length.saturating_sub(dropped)))
    }
}

/// The number that one or more digits stand for, if it is at most `most`.
#[inline(always)]
fn digits(text: &[u8], radix: u32, most: u32) -> Option<u32> {
    let append = |number, digit: &u8| Some(number * radix + char::from(*digit).to_digit(radix)?);
    let number = text.iter().try_fold(0, |number, digit| append(number, digit).filter(|next| *next <= most));
    number.filter(|_| !text.is_empty())
}

fn parse_v4(text: &[u8]) -> Option<u32> {
    let (mut bits, mut octet, mut dots) = (0, None, 0);
    for &byte in text {
        match byte {
            b'0'..=b'9' => octet = Some(u8::checked_mul(octet.unwrap_or(0), 10)?.checked_add(byte - b'0')?),
            b'.' => (bits, dots) = (bits << 8 | u32::from(octet.take()?), dots + 1),
            _ => return None,
        }
    }
    (dots == 3).then_some(bits << 8 | u32::from(octet?))
}

fn parse_v6(text: &[u8]) -> Option<u128> {
    let Some(gap) = text.array_windows().position(|pair| pair == b"::") else {
        return parse_groups(text).filter(|(_, width)| *width == 128).map(|(bits, _)| bits);
    };
    let (head, tail) = (&text[..gap], &text[gap + 2..]);
    let ((head_bits, head_width), (tail_bits, tail_width)) = (parse_groups(head)?, parse_groups(tail)?);
    let is_valid = head_width + tail_width < 128 && !head.contains(&b'.');
    is_valid.then(|| head_bits.unbounded_shl(128 - head_width) | tail_bits)
}

/// The bits of groups between colons, and their number. The last may be an IPv4 address.
fn parse_groups(text: &[u8]) -> Option<(u128, u32)> {
    if text.is_empty() {
        return Some((0, 0));
    }
    let (mut bits, mut width) = (0, 0);
    let mut groups = text.split(|byte| *byte == b':').peekable();
    while let Some(group) = groups.next() {
        let (value, size) = match digits(group, 16, 0xffff) {
            Some(value) => (value, 16),
            None => (parse_v4(group).filter(|_| groups.peek().is_none())?, 32),
        };
        (bits, width) = (bits << size | u128::from(value), Some(width + size).filter(|width| *width <= 128)?);
    }
    Some((bits, width))
}
