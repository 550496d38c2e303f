//! Character encodings as IANA defines them. `encoding_rs` follows the web, which bends some of them.

use encoding_rs::{self as web, Encoding};
use foldhash::HashMap;
use oem_cp::code_table as dos;

use self::Charset::*;

pub(super) enum Charset {
    Ascii,
    Latin1,
    /// ISO-8859-9, which the web reads as windows-1254.
    Latin5,
    /// The web fills the gaps in these with control characters, and IANA does not.
    SingleByte(&'static Encoding),
    /// ASCII, and these characters for the upper half.
    Dos(&'static [char; 128]),
    /// IBM037, with these changes.
    Ebcdic(&'static [(u8, char)]),
    MultiByte(&'static Encoding),
    Utf16(&'static Encoding),
    /// UTF-16 with a byte order mark, and big-endian unless that says otherwise.
    MarkedUtf16,
}

impl Charset {
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = name.trim();
        let has_name = |names: &str| names.split(' ').any(|known| known.eq_ignore_ascii_case(name));
        CHARSETS.iter().find(|(_, names)| has_name(names)).map(|(charset, _)| charset)
    }

    /// The bytes for `text`, unless the encoding lacks one of its characters.
    pub fn encode(&self, text: &str) -> Option<Vec<u8>> {
        match *self {
            MultiByte(encoding) => {
                // These encoders replace characters that they lack, so decoding the result again detects that.
                let bytes = encoding.encode(text).0;
                (encoding.decode_without_bom_handling(&bytes).0 == text).then(|| bytes.into_owned())
            }
            Utf16(order) => {
                let to_bytes = if order == web::UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
                Some(text.encode_utf16().flat_map(to_bytes).collect())
            }
            MarkedUtf16 => Utf16(web::UTF_16BE).encode(&format!("\u{feff}{text}")),
            _ => {
                let bytes: HashMap<char, u8> =
                    (0..=u8::MAX).filter_map(|byte| Some((self.character(byte)?, byte))).collect();
                text.chars().map(|character| bytes.get(&character).copied()).collect()
            }
        }
    }

    /// The text in `bytes`, unless they are malformed. U+FFFD counts as a sign of that.
    pub fn decode(&self, bytes: &[u8]) -> Option<String> {
        match (self, bytes) {
            (MultiByte(encoding) | Utf16(encoding), _) => {
                let text = encoding.decode_without_bom_handling(bytes).0;
                (!text.contains(char::REPLACEMENT_CHARACTER)).then(|| text.into_owned())
            }
            (MarkedUtf16, [0xFF, 0xFE, rest @ ..]) => Utf16(web::UTF_16LE).decode(rest),
            (MarkedUtf16, [0xFE, 0xFF, rest @ ..] | rest) => Utf16(web::UTF_16BE).decode(rest),
            _ => {
                let characters: [_; 256] = std::array::from_fn(|byte| self.character(byte as u8));
                bytes.iter().map(|&byte| characters[usize::from(byte)]).collect()
            }
        }
    }

    /// The character that a byte stands for, in an encoding that has one byte for each.
    fn character(&self, byte: u8) -> Option<char> {
        match (self, byte) {
            (Ebcdic(changes), _) => {
                let changed = changes.iter().find(|(changed, _)| *changed == byte);
                Some(changed.map_or(IBM037[usize::from(byte)].into(), |(_, character)| *character))
            }
            (_, ..0x80) | (Latin1, _) | (Latin5, ..0xA0) => Some(byte.into()),
            (Latin5, _) => SingleByte(web::WINDOWS_1254).character(byte),
            (Dos(upper_half), _) => Some(upper_half[usize::from(byte - 0x80)]),
            (SingleByte(encoding), _) => encoding
                .decode_without_bom_handling_and_without_replacement(&[byte])
                .and_then(|text| text.chars().find(|character| !character.is_control())),
            _ => None,
        }
    }
}

/// Each encoding, with its names in IANA's registry of character sets.
#[rustfmt::skip]
static CHARSETS: &[(Charset, &str)] = &[
    (Ascii,
        "us-ascii iso-ir-6 ansi_x3.4-1968 ansi_x3.4-1986 iso_646.irv:1991 iso646-us us ibm367 cp367 csascii"),
    (MultiByte(web::UTF_8), "utf-8 csutf8"),
    (MarkedUtf16, "utf-16 csutf16"),
    (Utf16(web::UTF_16BE), "utf-16be csutf16be"),
    (Utf16(web::UTF_16LE), "utf-16le csutf16le"),
    (Ebcdic(&[]), "ibm037 cp037 ebcdic-cp-us ebcdic-cp-ca ebcdic-cp-wt ebcdic-cp-nl csibm037"),
    (Dos(&dos::DECODING_TABLE_CP437), "ibm437 cp437 437 cspc8codepage437"),
    (Dos(&dos::DECODING_TABLE_CP850), "ibm850 cp850 850 cspc850multilingual"),
    (Dos(&dos::DECODING_TABLE_CP852), "ibm852 cp852 852 cspcp852"),
    (Dos(&dos::DECODING_TABLE_CP855), "ibm855 cp855 855 csibm855"),
    (Dos(&dos::DECODING_TABLE_CP858), "ibm00858 ccsid00858 cp00858 pc-multilingual-850+euro csibm00858"),
    (Dos(&dos::DECODING_TABLE_CP860), "ibm860 cp860 860 csibm860"),
    (Dos(&dos::DECODING_TABLE_CP862), "ibm862 cp862 862 cspc862latinhebrew"),
    (Dos(&dos::DECODING_TABLE_CP863), "ibm863 cp863 863 csibm863"),
    (Dos(&dos::DECODING_TABLE_CP865), "ibm865 cp865 865 csibm865"),
    (SingleByte(web::IBM866), "ibm866 cp866 866 csibm866"),
    (Ebcdic(IBM1047_CHANGES), "ibm1047 ibm-1047 csibm1047"),
    (Ebcdic(&[(0x9F, '€')]), "ibm01140 ccsid01140 cp01140 ebcdic-us-37+euro csibm01140"),
    (Latin1, "iso_8859-1:1987 iso-ir-100 iso_8859-1 iso-8859-1 latin1 l1 ibm819 cp819 csisolatin1"),
    (SingleByte(web::ISO_8859_2), "iso_8859-2:1987 iso-ir-101 iso_8859-2 iso-8859-2 latin2 l2 csisolatin2"),
    (SingleByte(web::ISO_8859_3), "iso_8859-3:1988 iso-ir-109 iso_8859-3 iso-8859-3 latin3 l3 csisolatin3"),
    (SingleByte(web::ISO_8859_4), "iso_8859-4:1988 iso-ir-110 iso_8859-4 iso-8859-4 latin4 l4 csisolatin4"),
    (SingleByte(web::ISO_8859_5),
        "iso_8859-5:1988 iso-ir-144 iso_8859-5 iso-8859-5 cyrillic csisolatincyrillic"),
    (SingleByte(web::ISO_8859_6),
        "iso_8859-6:1987 iso-ir-127 iso_8859-6 iso-8859-6 ecma-114 asmo-708 arabic csisolatinarabic"),
    (SingleByte(web::ISO_8859_6), "iso_8859-6-e csiso88596e iso-8859-6-e"),
    (SingleByte(web::ISO_8859_6), "iso_8859-6-i csiso88596i iso-8859-6-i"),
    (SingleByte(web::ISO_8859_7),
        "iso_8859-7:1987 iso-ir-126 iso_8859-7 iso-8859-7 elot_928 ecma-118 greek greek8 csisolatingreek"),
    (SingleByte(web::ISO_8859_8), "iso_8859-8:1988 iso-ir-138 iso_8859-8 iso-8859-8 hebrew csisolatinhebrew"),
    (SingleByte(web::ISO_8859_8), "iso_8859-8-e csiso88598e iso-8859-8-e"),
    (SingleByte(web::ISO_8859_8), "iso_8859-8-i csiso88598i iso-8859-8-i"),
    (Latin5, "iso_8859-9:1989 iso-ir-148 iso_8859-9 iso-8859-9 latin5 l5 csisolatin5"),
    (SingleByte(web::ISO_8859_10), "iso-8859-10 iso-ir-157 l6 iso_8859-10:1992 csisolatin6 latin6"),
    (SingleByte(web::ISO_8859_13), "iso-8859-13 csiso885913"),
    (SingleByte(web::ISO_8859_14),
        "iso-8859-14 iso-ir-199 iso_8859-14:1998 iso_8859-14 latin8 iso-celtic l8 csiso885914"),
    (SingleByte(web::ISO_8859_15), "iso-8859-15 iso_8859-15 latin-9 csiso885915"),
    (SingleByte(web::ISO_8859_16),
        "iso-8859-16 iso-ir-226 iso_8859-16:2001 iso_8859-16 latin10 l10 csiso885916"),
    (SingleByte(web::KOI8_R), "koi8-r cskoi8r"),
    (SingleByte(web::KOI8_U), "koi8-u cskoi8u"),
    (SingleByte(web::MACINTOSH), "macintosh mac csmacintosh"),
    (SingleByte(web::WINDOWS_874), "windows-874 cswindows874"),
    (SingleByte(web::WINDOWS_1250), "windows-1250 cswindows1250"),
    (SingleByte(web::WINDOWS_1251), "windows-1251 cswindows1251"),
    (SingleByte(web::WINDOWS_1252), "windows-1252 cswindows1252"),
    (SingleByte(web::WINDOWS_1253), "windows-1253 cswindows1253"),
    (SingleByte(web::WINDOWS_1254), "windows-1254 cswindows1254"),
    (SingleByte(web::WINDOWS_1255), "windows-1255 cswindows1255"),
    (SingleByte(web::WINDOWS_1256), "windows-1256 cswindows1256"),
    (SingleByte(web::WINDOWS_1257), "windows-1257 cswindows1257"),
    (SingleByte(web::WINDOWS_1258), "windows-1258 cswindows1258"),
    (MultiByte(web::EUC_JP), "extended_unix_code_packed_format_for_japanese cseucpkdfmtjapanese euc-jp"),
    (MultiByte(web::ISO_2022_JP), "iso-2022-jp csiso2022jp"),
    (MultiByte(web::SHIFT_JIS), "shift_jis ms_kanji csshiftjis"),
    (MultiByte(web::EUC_KR), "euc-kr cseuckr"),
    (MultiByte(web::GB18030), "gb18030 csgb18030"),
    (MultiByte(web::GBK), "gbk cp936 ms936 windows-936 csgbk"),
    (MultiByte(web::BIG5), "big5 csbig5"),
];

/// The code point for each byte.
const IBM037: &[u8; 256] = b"\
    \x00\x01\x02\x03\x9C\x09\x86\x7F\x97\x8D\x8E\x0B\x0C\x0D\x0E\x0F\
    \x10\x11\x12\x13\x9D\x85\x08\x87\x18\x19\x92\x8F\x1C\x1D\x1E\x1F\
    \x80\x81\x82\x83\x84\x0A\x17\x1B\x88\x89\x8A\x8B\x8C\x05\x06\x07\
    \x90\x91\x16\x93\x94\x95\x96\x04\x98\x99\x9A\x9B\x14\x15\x9E\x1A\
    \x20\xA0\xE2\xE4\xE0\xE1\xE3\xE5\xE7\xF1\xA2\x2E\x3C\x28\x2B\x7C\
    \x26\xE9\xEA\xEB\xE8\xED\xEE\xEF\xEC\xDF\x21\x24\x2A\x29\x3B\xAC\
    \x2D\x2F\xC2\xC4\xC0\xC1\xC3\xC5\xC7\xD1\xA6\x2C\x25\x5F\x3E\x3F\
    \xF8\xC9\xCA\xCB\xC8\xCD\xCE\xCF\xCC\x60\x3A\x23\x40\x27\x3D\x22\
    \xD8\x61\x62\x63\x64\x65\x66\x67\x68\x69\xAB\xBB\xF0\xFD\xFE\xB1\
    \xB0\x6A\x6B\x6C\x6D\x6E\x6F\x70\x71\x72\xAA\xBA\xE6\xB8\xC6\xA4\
    \xB5\x7E\x73\x74\x75\x76\x77\x78\x79\x7A\xA1\xBF\xD0\xDD\xDE\xAE\
    \x5E\xA3\xA5\xB7\xA9\xA7\xB6\xBC\xBD\xBE\x5B\x5D\xAF\xA8\xB4\xD7\
    \x7B\x41\x42\x43\x44\x45\x46\x47\x48\x49\xAD\xF4\xF6\xF2\xF3\xF5\
    \x7D\x4A\x4B\x4C\x4D\x4E\x4F\x50\x51\x52\xB9\xFB\xFC\xF9\xFA\xFF\
    \x5C\xF7\x53\x54\x55\x56\x57\x58\x59\x5A\xB2\xD4\xD6\xD2\xD3\xD5\
    \x30\x31\x32\x33\x34\x35\x36\x37\x38\x39\xB3\xDB\xDC\xD9\xDA\x9F";

const IBM1047_CHANGES: &[(u8, char)] =
    &[(0x5F, '^'), (0xAD, '['), (0xB0, '¬'), (0xBA, 'Ý'), (0xBB, '¨'), (0xBD, ']')];
