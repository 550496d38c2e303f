//! IP addresses and prefixes. Unlike `std::net`, OpenTofu reads leading zeros, and as decimal.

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

/// The number whose lowest `count` bits are set.
pub(super) fn ones(count: u32) -> u128 {
    u128::MAX.unbounded_shr(128 - count)
}

impl Address {
    pub fn parse(text: &str) -> Option<Self> {
        match parse_v4(text) {
            Some(bits) => Some(Self { bits: bits.into(), width: 32 }),
            None => parse_v6(text).map(|bits| Self { bits, width: 128 }),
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
        let mut digits = itoa::Buffer::new();
        let mut text = String::with_capacity(48);
        if self.is_v4() {
            for octet in (self.bits as u32).to_be_bytes() {
                text.extend([digits.format(octet), "."]);
            }
            text.pop();
        } else {
            text += &Ipv6Addr::from_bits(self.bits).to_string();
        }
        if let Some(length) = length {
            text.extend(["/", digits.format(length)]);
        }
        Str::normal(&text)
    }
}

impl Prefix {
    /// Reads `address/length`, and drops the address's host bits.
    pub fn parse(text: &str) -> Option<Self> {
        let (address, length) = text.split_once('/')?;
        let address = Address::parse(address)?;
        let length = digits(length.as_bytes(), 10, address.width)?;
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
fn digits(text: &[u8], radix: u32, most: u32) -> Option<u32> {
    let append = |number, digit: &u8| Some(number * radix + char::from(*digit).to_digit(radix)?);
    let number = text.iter().try_fold(0, |number, digit| append(number, digit).filter(|next| *next <= most));
    number.filter(|_| !text.is_empty())
}

fn parse_v4(text: &str) -> Option<u32> {
    let mut octets = text.as_bytes().split(|byte| *byte == b'.');
    let bits = (0..4).try_fold(0, |bits, _| Some(bits << 8 | digits(octets.next()?, 10, 0xff)?))?;
    octets.next().is_none().then_some(bits)
}

fn parse_v6(text: &str) -> Option<u128> {
    let Some((head, tail)) = text.split_once("::") else {
        return parse_groups(text).filter(|(_, width)| *width == 128).map(|(bits, _)| bits);
    };
    let ((head_bits, head_width), (tail_bits, tail_width)) = (parse_groups(head)?, parse_groups(tail)?);
    let is_valid = head_width + tail_width < 128 && !head.contains('.');
    is_valid.then(|| head_bits.unbounded_shl(128 - head_width) | tail_bits)
}

/// The bits of groups between colons, and their number. The last may be an IPv4 address.
fn parse_groups(text: &str) -> Option<(u128, u32)> {
    if text.is_empty() {
        return Some((0, 0));
    }
    let (mut bits, mut width) = (0, 0);
    let mut groups = text.split(':').peekable();
    while let Some(group) = groups.next() {
        let (value, size) = match digits(group.as_bytes(), 16, 0xffff) {
            Some(value) => (value, 16),
            None => (parse_v4(group).filter(|_| groups.peek().is_none())?, 32),
        };
        (bits, width) = (bits << size | u128::from(value), Some(width + size).filter(|width| *width <= 128)?);
    }
    Some((bits, width))
}
