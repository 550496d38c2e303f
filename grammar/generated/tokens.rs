// @generated from tokens.rs by grammar/generate. Do not edit. 68ffd8d2a3b11af3b8473cb2af46aacc9bb60a7a51409d974f77a372a346fd57
#[doc = " The tokens without a pattern depend on context, and come from src/syntax/lexer.rs."]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Name,
    #[doc = " A dot and a name with nothing between them: the commonest pair, read as one token for speed."]
    DotName,
    #[doc = " A run with characters beyond ASCII, which may or may not be one of those two."]
    Word,
    Number,
    #[doc = " With the indentation after it, which saves a turn through the lexer."]
    Newline,
    Comment,
    #[doc = " A quoted string that stands for its own text, as most do."]
    PlainString,
    Quote,
    QuoteEnd,
    Heredoc,
    HeredocEnd,
    Text,
    Interpolation,
    Directive,
    For,
    In,
    If,
    Else,
    EndIf,
    EndFor,
    OpenBrace,
    CloseBrace,
    StripBrace,
    OpenBracket,
    CloseBracket,
    OpenParen,
    CloseParen,
    Assign,
    Arrow,
    Comma,
    Dot,
    Ellipsis,
    Colon,
    DoubleColon,
    Question,
    Not,
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Plus,
    Minus,
    Star,
    Slash,
    Percent,
    StartFile,
    StartExpression,
    StartTemplate,
    ResumeBlock,
    #[doc = " Put in by a repair: it stands for a missing operand, or follows a path that lacks its last name."]
    Hole,
    #[doc = " A number that runs on into another dot or exponent, as in `1.2.3`."]
    BadNumber,
    BadHeredoc,
    BadCharacter,
    #[doc = " A `Word` that holds a character which no name may."]
    BadWord,
    #[doc = " The `]` of a `[*]` that spans lines where newlines matter."]
    BrokenSplat,
    UnclosedComment,
    UnclosedString,
    TooDeep,
}
#[automatically_derived]
impl<'s> ::logos::Logos<'s> for Token {
    type Error = ();
    type Extras = ();
    type Source = [::core::primitive::u8];
    fn lex(
        lex: &mut ::logos::Lexer<'s, Self>,
    ) -> ::core::option::Option<::core::result::Result<Self, <Self as ::logos::Logos<'s>>::Error>>
    {
        use ::core::option::Option as _Option;
        use ::core::result::Result as _Result;
        use ::logos::Lexer as _Lexer;
        use ::logos::Logos;
        use ::logos::internal::{
            CallbackResult, CallbackRetVal, LexerInternal, SkipResult, SkipRetVal,
        };
        macro_rules! _fast_loop {
            ($ lex : ident , $ test : ident , $ offset : ident) => {
                'fast_loop: {
                    while let _Option::Some(arr) =
                        $lex.read::<&[::core::primitive::u8; 8usize]>($offset)
                    {
                        if $test(arr[0usize]) {
                            $offset += 0usize;
                            break 'fast_loop;
                        }
                        if $test(arr[1usize]) {
                            $offset += 1usize;
                            break 'fast_loop;
                        }
                        if $test(arr[2usize]) {
                            $offset += 2usize;
                            break 'fast_loop;
                        }
                        if $test(arr[3usize]) {
                            $offset += 3usize;
                            break 'fast_loop;
                        }
                        if $test(arr[4usize]) {
                            $offset += 4usize;
                            break 'fast_loop;
                        }
                        if $test(arr[5usize]) {
                            $offset += 5usize;
                            break 'fast_loop;
                        }
                        if $test(arr[6usize]) {
                            $offset += 6usize;
                            break 'fast_loop;
                        }
                        if $test(arr[7usize]) {
                            $offset += 7usize;
                            break 'fast_loop;
                        }
                        $offset += 8usize;
                    }
                    while let _Option::Some(byte) = $lex.read::<::core::primitive::u8>($offset) {
                        if $test(byte) {
                            break 'fast_loop;
                        }
                        $offset += 1;
                    }
                }
            };
        }
        macro_rules! _take_action {
            ($ lex : ident , $ offset : ident , $ context : ident , $ state : ident) => {{
                let action = _get_action($lex, $offset, $context);
                match action {
                    CallbackResult::Emit(tok) => {
                        return _Option::Some(_Result::Ok(tok));
                    }
                    CallbackResult::Skip => {
                        $lex.trivia();
                        $offset = $lex.offset();
                        $context = _Option::None;
                        return state30($lex, $offset, $context);
                    }
                    CallbackResult::Error(err) => {
                        return _Option::Some(_Result::Err(err));
                    }
                    CallbackResult::DefaultError => {
                        return _Option::Some(_Result::Err(_make_error($lex)));
                    }
                }
            }};
        }
        const _TABLE_0: [::core::primitive::u8; 256] = [
            64u8, 64u8, 64u8, 64u8, 64u8, 64u8, 64u8, 64u8, 64u8, 192u8, 0u8, 64u8, 64u8, 0u8,
            64u8, 64u8, 64u8, 64u8, 64u8, 64u8, 64u8, 64u8, 64u8, 64u8, 64u8, 64u8, 64u8, 64u8,
            64u8, 64u8, 64u8, 64u8, 192u8, 64u8, 0u8, 64u8, 0u8, 0u8, 64u8, 64u8, 64u8, 64u8, 64u8,
            80u8, 64u8, 83u8, 96u8, 64u8, 75u8, 75u8, 75u8, 75u8, 75u8, 75u8, 75u8, 75u8, 75u8,
            75u8, 64u8, 64u8, 64u8, 64u8, 64u8, 64u8, 64u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8,
            71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8,
            71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 64u8, 0u8, 64u8, 64u8, 71u8, 64u8, 71u8, 71u8,
            71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8,
            71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 64u8, 64u8, 64u8, 64u8,
            64u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8,
            69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8,
            69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8,
            69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8,
            69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8,
            69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8,
            69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8,
            69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8,
            69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8, 69u8,
            69u8, 69u8, 69u8,
        ];
        #[inline]
        fn _make_error<'s>(lex: &mut _Lexer<'s, Token>) -> <Token as Logos<'s>>::Error {
            <<Token as Logos<'s>>::Error as ::core::default::Default>::default()
        }
        #[inline]
        fn _get_action<'s>(
            lex: &mut _Lexer<'s, Token>,
            offset: ::core::primitive::usize,
            context: _Option<LogosLeaf>,
        ) -> CallbackResult<'s, Token> {
            match context {
                _Option::None => {
                    lex.end_to_boundary(offset.max(lex.offset() + 1));
                    CallbackResult::Error(_make_error(lex))
                }
                _Option::Some(LogosLeaf::Leaf0) => CallbackResult::Skip,
                _Option::Some(LogosLeaf::Leaf1) => CallbackResult::Emit(Token::Name),
                _Option::Some(LogosLeaf::Leaf2) => CallbackResult::Emit(Token::DotName),
                _Option::Some(LogosLeaf::Leaf3) => CallbackResult::Emit(Token::Word),
                _Option::Some(LogosLeaf::Leaf4) => CallbackResult::Emit(Token::Number),
                _Option::Some(LogosLeaf::Leaf5) => CallbackResult::Emit(Token::Newline),
                _Option::Some(LogosLeaf::Leaf6) => {
                    let cb_result = line_comment(lex);
                    CallbackRetVal::<'s, (), Token>::construct(cb_result, |()| Token::Comment)
                }
                _Option::Some(LogosLeaf::Leaf7) => {
                    let cb_result = line_comment(lex);
                    CallbackRetVal::<'s, (), Token>::construct(cb_result, |()| Token::Comment)
                }
                _Option::Some(LogosLeaf::Leaf8) => {
                    let cb_result = block_comment(lex);
                    CallbackRetVal::<'s, (), Token>::construct(cb_result, |()| Token::Comment)
                }
                _Option::Some(LogosLeaf::Leaf9) => CallbackResult::Emit(Token::PlainString),
                _Option::Some(LogosLeaf::Leaf10) => CallbackResult::Emit(Token::Quote),
                _Option::Some(LogosLeaf::Leaf11) => CallbackResult::Emit(Token::Heredoc),
                _Option::Some(LogosLeaf::Leaf12) => CallbackResult::Emit(Token::OpenBrace),
                _Option::Some(LogosLeaf::Leaf13) => CallbackResult::Emit(Token::CloseBrace),
                _Option::Some(LogosLeaf::Leaf14) => CallbackResult::Emit(Token::StripBrace),
                _Option::Some(LogosLeaf::Leaf15) => CallbackResult::Emit(Token::OpenBracket),
                _Option::Some(LogosLeaf::Leaf16) => CallbackResult::Emit(Token::CloseBracket),
                _Option::Some(LogosLeaf::Leaf17) => CallbackResult::Emit(Token::OpenParen),
                _Option::Some(LogosLeaf::Leaf18) => CallbackResult::Emit(Token::CloseParen),
                _Option::Some(LogosLeaf::Leaf19) => CallbackResult::Emit(Token::Assign),
                _Option::Some(LogosLeaf::Leaf20) => CallbackResult::Emit(Token::Arrow),
                _Option::Some(LogosLeaf::Leaf21) => CallbackResult::Emit(Token::Comma),
                _Option::Some(LogosLeaf::Leaf22) => CallbackResult::Emit(Token::Dot),
                _Option::Some(LogosLeaf::Leaf23) => CallbackResult::Emit(Token::Ellipsis),
                _Option::Some(LogosLeaf::Leaf24) => CallbackResult::Emit(Token::Colon),
                _Option::Some(LogosLeaf::Leaf25) => CallbackResult::Emit(Token::DoubleColon),
                _Option::Some(LogosLeaf::Leaf26) => CallbackResult::Emit(Token::Question),
                _Option::Some(LogosLeaf::Leaf27) => CallbackResult::Emit(Token::Not),
                _Option::Some(LogosLeaf::Leaf28) => CallbackResult::Emit(Token::Or),
                _Option::Some(LogosLeaf::Leaf29) => CallbackResult::Emit(Token::And),
                _Option::Some(LogosLeaf::Leaf30) => CallbackResult::Emit(Token::Equal),
                _Option::Some(LogosLeaf::Leaf31) => CallbackResult::Emit(Token::NotEqual),
                _Option::Some(LogosLeaf::Leaf32) => CallbackResult::Emit(Token::Less),
                _Option::Some(LogosLeaf::Leaf33) => CallbackResult::Emit(Token::LessOrEqual),
                _Option::Some(LogosLeaf::Leaf34) => CallbackResult::Emit(Token::Greater),
                _Option::Some(LogosLeaf::Leaf35) => CallbackResult::Emit(Token::GreaterOrEqual),
                _Option::Some(LogosLeaf::Leaf36) => CallbackResult::Emit(Token::Plus),
                _Option::Some(LogosLeaf::Leaf37) => CallbackResult::Emit(Token::Minus),
                _Option::Some(LogosLeaf::Leaf38) => CallbackResult::Emit(Token::Star),
                _Option::Some(LogosLeaf::Leaf39) => CallbackResult::Emit(Token::Slash),
                _Option::Some(LogosLeaf::Leaf40) => CallbackResult::Emit(Token::Percent),
                _Option::Some(LogosLeaf::Leaf41) => CallbackResult::Emit(Token::BadNumber),
                _Option::Some(LogosLeaf::Leaf42) => CallbackResult::Emit(Token::BadHeredoc),
            }
        }
        #[derive(:: core :: clone :: Clone, :: core :: marker :: Copy)]
        enum LogosLeaf {
            Leaf0 = 0isize,
            Leaf1 = 1isize,
            Leaf2 = 2isize,
            Leaf3 = 3isize,
            Leaf4 = 4isize,
            Leaf5 = 5isize,
            Leaf6 = 6isize,
            Leaf7 = 7isize,
            Leaf8 = 8isize,
            Leaf9 = 9isize,
            Leaf10 = 10isize,
            Leaf11 = 11isize,
            Leaf12 = 12isize,
            Leaf13 = 13isize,
            Leaf14 = 14isize,
            Leaf15 = 15isize,
            Leaf16 = 16isize,
            Leaf17 = 17isize,
            Leaf18 = 18isize,
            Leaf19 = 19isize,
            Leaf20 = 20isize,
            Leaf21 = 21isize,
            Leaf22 = 22isize,
            Leaf23 = 23isize,
            Leaf24 = 24isize,
            Leaf25 = 25isize,
            Leaf26 = 26isize,
            Leaf27 = 27isize,
            Leaf28 = 28isize,
            Leaf29 = 29isize,
            Leaf30 = 30isize,
            Leaf31 = 31isize,
            Leaf32 = 32isize,
            Leaf33 = 33isize,
            Leaf34 = 34isize,
            Leaf35 = 35isize,
            Leaf36 = 36isize,
            Leaf37 = 37isize,
            Leaf38 = 38isize,
            Leaf39 = 39isize,
            Leaf40 = 40isize,
            Leaf41 = 41isize,
            Leaf42 = 42isize,
        }
        fn state0<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            #[inline]
            fn loop_test(byte: ::core::primitive::u8) -> ::core::primitive::bool {
                _TABLE_0[byte as ::core::primitive::usize] & 1u8 == 0
            }
            _fast_loop!(lex, loop_test, offset);
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf3);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state1<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            #[inline]
            fn loop_test(byte: ::core::primitive::u8) -> ::core::primitive::bool {
                _TABLE_0[byte as ::core::primitive::usize] & 2u8 == 0
            }
            _fast_loop!(lex, loop_test, offset);
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf1);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (::core::matches!(byte, 128u8..=255u8)) {
                    offset += 1;
                    return state0(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state2<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf35);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state3<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf30);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state4<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf20);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state5<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf42);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b'-') {
                    offset += 1;
                    return state7(lex, offset, context);
                }
                if _TABLE_0[byte as ::core::primitive::usize] & 4u8 != 0 {
                    offset += 1;
                    return state8(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state6<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf33);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state7<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if _TABLE_0[byte as ::core::primitive::usize] & 4u8 != 0 {
                    offset += 1;
                    return state8(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state8<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            #[inline]
            fn loop_test(byte: ::core::primitive::u8) -> ::core::primitive::bool {
                _TABLE_0[byte as ::core::primitive::usize] & 1u8 == 0
            }
            _fast_loop!(lex, loop_test, offset);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                #[derive(:: core :: marker :: Copy, :: core :: clone :: Clone)]
                enum LogosNextState {
                    ___,
                    State52,
                    State53,
                }
                const TABLE: [LogosNextState; 256] = {
                    use LogosNextState::*;
                    [
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, State52, ___, ___,
                        State53, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___,
                    ]
                };
                offset += 1;
                match TABLE[byte as ::core::primitive::usize] {
                    LogosNextState::State52 => {
                        return state52(lex, offset, context);
                    }
                    LogosNextState::State53 => {
                        return state53(lex, offset, context);
                    }
                    LogosNextState::___ => {}
                }
                offset -= 1;
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state9<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf25);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state10<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                #[derive(:: core :: marker :: Copy, :: core :: clone :: Clone)]
                enum LogosNextState {
                    ___,
                    State12,
                    State13,
                    State18,
                }
                const TABLE: [LogosNextState; 256] = {
                    use LogosNextState::*;
                    [
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, State13, ___, State18, State18, State18, State18, State18, State18,
                        State18, State18, State18, State18, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, State12, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, State12, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                    ]
                };
                offset += 1;
                match TABLE[byte as ::core::primitive::usize] {
                    LogosNextState::State12 => {
                        return state12(lex, offset, context);
                    }
                    LogosNextState::State13 => {
                        return state13(lex, offset, context);
                    }
                    LogosNextState::State18 => {
                        return state18(lex, offset, context);
                    }
                    LogosNextState::___ => {}
                }
                offset -= 1;
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state11<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            #[inline]
            fn loop_test(byte: ::core::primitive::u8) -> ::core::primitive::bool {
                _TABLE_0[byte as ::core::primitive::usize] & 8u8 == 0
            }
            _fast_loop!(lex, loop_test, offset);
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf4);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                #[derive(:: core :: marker :: Copy, :: core :: clone :: Clone)]
                enum LogosNextState {
                    ___,
                    State10,
                    State12,
                }
                const TABLE: [LogosNextState; 256] = {
                    use LogosNextState::*;
                    [
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, State10, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, State12, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, State12,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___,
                    ]
                };
                offset += 1;
                match TABLE[byte as ::core::primitive::usize] {
                    LogosNextState::State10 => {
                        return state10(lex, offset, context);
                    }
                    LogosNextState::State12 => {
                        return state12(lex, offset, context);
                    }
                    LogosNextState::___ => {}
                }
                offset -= 1;
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state12<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (::core::matches!(byte, b'0'..=b'9')) {
                    offset += 1;
                    return state14(lex, offset, context);
                }
                if _TABLE_0[byte as ::core::primitive::usize] & 16u8 != 0 {
                    offset += 1;
                    return state59(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state13<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            #[inline]
            fn loop_test(byte: ::core::primitive::u8) -> ::core::primitive::bool {
                _TABLE_0[byte as ::core::primitive::usize] & 32u8 == 0
            }
            _fast_loop!(lex, loop_test, offset);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                #[derive(:: core :: marker :: Copy, :: core :: clone :: Clone)]
                enum LogosNextState {
                    ___,
                    State15,
                    State17,
                }
                const TABLE: [LogosNextState; 256] = {
                    use LogosNextState::*;
                    [
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, State17, State17, State17, State17, State17, State17,
                        State17, State17, State17, State17, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, State15, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, State15, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                    ]
                };
                offset += 1;
                match TABLE[byte as ::core::primitive::usize] {
                    LogosNextState::State15 => {
                        return state15(lex, offset, context);
                    }
                    LogosNextState::State17 => {
                        return state17(lex, offset, context);
                    }
                    LogosNextState::___ => {}
                }
                offset -= 1;
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state14<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            #[inline]
            fn loop_test(byte: ::core::primitive::u8) -> ::core::primitive::bool {
                _TABLE_0[byte as ::core::primitive::usize] & 8u8 == 0
            }
            _fast_loop!(lex, loop_test, offset);
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf4);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                #[derive(:: core :: marker :: Copy, :: core :: clone :: Clone)]
                enum LogosNextState {
                    ___,
                    State13,
                    State15,
                }
                const TABLE: [LogosNextState; 256] = {
                    use LogosNextState::*;
                    [
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, State13, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, State15, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, State15,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___,
                    ]
                };
                offset += 1;
                match TABLE[byte as ::core::primitive::usize] {
                    LogosNextState::State13 => {
                        return state13(lex, offset, context);
                    }
                    LogosNextState::State15 => {
                        return state15(lex, offset, context);
                    }
                    LogosNextState::___ => {}
                }
                offset -= 1;
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state15<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (::core::matches!(byte, b'0'..=b'9')) {
                    offset += 1;
                    return state16(lex, offset, context);
                }
                if _TABLE_0[byte as ::core::primitive::usize] & 16u8 != 0 {
                    offset += 1;
                    return state64(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state16<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            #[inline]
            fn loop_test(byte: ::core::primitive::u8) -> ::core::primitive::bool {
                _TABLE_0[byte as ::core::primitive::usize] & 8u8 == 0
            }
            _fast_loop!(lex, loop_test, offset);
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf41);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state17<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            #[inline]
            fn loop_test(byte: ::core::primitive::u8) -> ::core::primitive::bool {
                _TABLE_0[byte as ::core::primitive::usize] & 8u8 == 0
            }
            _fast_loop!(lex, loop_test, offset);
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf41);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state18<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            #[inline]
            fn loop_test(byte: ::core::primitive::u8) -> ::core::primitive::bool {
                _TABLE_0[byte as ::core::primitive::usize] & 8u8 == 0
            }
            _fast_loop!(lex, loop_test, offset);
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf4);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                #[derive(:: core :: marker :: Copy, :: core :: clone :: Clone)]
                enum LogosNextState {
                    ___,
                    State13,
                    State19,
                }
                const TABLE: [LogosNextState; 256] = {
                    use LogosNextState::*;
                    [
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, State13, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, State19, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, State19,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___,
                    ]
                };
                offset += 1;
                match TABLE[byte as ::core::primitive::usize] {
                    LogosNextState::State13 => {
                        return state13(lex, offset, context);
                    }
                    LogosNextState::State19 => {
                        return state19(lex, offset, context);
                    }
                    LogosNextState::___ => {}
                }
                offset -= 1;
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state19<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (::core::matches!(byte, b'0'..=b'9')) {
                    offset += 1;
                    return state20(lex, offset, context);
                }
                if _TABLE_0[byte as ::core::primitive::usize] & 16u8 != 0 {
                    offset += 1;
                    return state36(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state20<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            #[inline]
            fn loop_test(byte: ::core::primitive::u8) -> ::core::primitive::bool {
                _TABLE_0[byte as ::core::primitive::usize] & 8u8 == 0
            }
            _fast_loop!(lex, loop_test, offset);
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf4);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                #[derive(:: core :: marker :: Copy, :: core :: clone :: Clone)]
                enum LogosNextState {
                    ___,
                    State13,
                    State15,
                }
                const TABLE: [LogosNextState; 256] = {
                    use LogosNextState::*;
                    [
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, State13, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, State15, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, State15,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___,
                    ]
                };
                offset += 1;
                match TABLE[byte as ::core::primitive::usize] {
                    LogosNextState::State13 => {
                        return state13(lex, offset, context);
                    }
                    LogosNextState::State15 => {
                        return state15(lex, offset, context);
                    }
                    LogosNextState::___ => {}
                }
                offset -= 1;
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state21<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf8);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state22<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf7);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state23<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b'.') {
                    offset += 1;
                    return state48(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state24<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            #[inline]
            fn loop_test(byte: ::core::primitive::u8) -> ::core::primitive::bool {
                _TABLE_0[byte as ::core::primitive::usize] & 2u8 == 0
            }
            _fast_loop!(lex, loop_test, offset);
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf2);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (::core::matches!(byte, 128u8..=255u8)) {
                    offset += 1;
                    return state0(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state25<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            #[inline]
            fn loop_test(byte: ::core::primitive::u8) -> ::core::primitive::bool {
                _TABLE_0[byte as ::core::primitive::usize] & 64u8 == 0
            }
            _fast_loop!(lex, loop_test, offset);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b'"') {
                    offset += 1;
                    return state26(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state26<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf9);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state27<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf31);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state28<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            #[inline]
            fn loop_test(byte: ::core::primitive::u8) -> ::core::primitive::bool {
                _TABLE_0[byte as ::core::primitive::usize] & 128u8 == 0
            }
            _fast_loop!(lex, loop_test, offset);
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf5);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state29<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            #[inline]
            fn loop_test(byte: ::core::primitive::u8) -> ::core::primitive::bool {
                _TABLE_0[byte as ::core::primitive::usize] & 128u8 == 0
            }
            _fast_loop!(lex, loop_test, offset);
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf0);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state30<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                #[derive(:: core :: marker :: Copy, :: core :: clone :: Clone)]
                enum LogosNextState {
                    ___,
                    State0,
                    State1,
                    State11,
                    State28,
                    State29,
                    State31,
                    State32,
                    State33,
                    State34,
                    State35,
                    State37,
                    State38,
                    State39,
                    State40,
                    State41,
                    State42,
                    State43,
                    State44,
                    State45,
                    State46,
                    State47,
                    State49,
                    State50,
                    State51,
                    State54,
                    State56,
                    State57,
                    State60,
                    State62,
                    State63,
                }
                const TABLE: [LogosNextState; 256] = {
                    use LogosNextState::*;
                    [
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, State29, State28, ___, ___,
                        State60, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, State29, State62, State63, State31, ___, State32,
                        State33, ___, State34, State35, State37, State38, State39, State40,
                        State41, State42, State11, State11, State11, State11, State11, State11,
                        State11, State11, State11, State11, State43, ___, State44, State45,
                        State46, State47, ___, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State49, ___, State50, ___, State1, ___, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State51, State54, State56,
                        State57, ___, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0,
                    ]
                };
                offset += 1;
                match TABLE[byte as ::core::primitive::usize] {
                    LogosNextState::State0 => {
                        return state0(lex, offset, context);
                    }
                    LogosNextState::State1 => {
                        return state1(lex, offset, context);
                    }
                    LogosNextState::State11 => {
                        return state11(lex, offset, context);
                    }
                    LogosNextState::State28 => {
                        return state28(lex, offset, context);
                    }
                    LogosNextState::State29 => {
                        return state29(lex, offset, context);
                    }
                    LogosNextState::State31 => {
                        return state31(lex, offset, context);
                    }
                    LogosNextState::State32 => {
                        return state32(lex, offset, context);
                    }
                    LogosNextState::State33 => {
                        return state33(lex, offset, context);
                    }
                    LogosNextState::State34 => {
                        return state34(lex, offset, context);
                    }
                    LogosNextState::State35 => {
                        return state35(lex, offset, context);
                    }
                    LogosNextState::State37 => {
                        return state37(lex, offset, context);
                    }
                    LogosNextState::State38 => {
                        return state38(lex, offset, context);
                    }
                    LogosNextState::State39 => {
                        return state39(lex, offset, context);
                    }
                    LogosNextState::State40 => {
                        return state40(lex, offset, context);
                    }
                    LogosNextState::State41 => {
                        return state41(lex, offset, context);
                    }
                    LogosNextState::State42 => {
                        return state42(lex, offset, context);
                    }
                    LogosNextState::State43 => {
                        return state43(lex, offset, context);
                    }
                    LogosNextState::State44 => {
                        return state44(lex, offset, context);
                    }
                    LogosNextState::State45 => {
                        return state45(lex, offset, context);
                    }
                    LogosNextState::State46 => {
                        return state46(lex, offset, context);
                    }
                    LogosNextState::State47 => {
                        return state47(lex, offset, context);
                    }
                    LogosNextState::State49 => {
                        return state49(lex, offset, context);
                    }
                    LogosNextState::State50 => {
                        return state50(lex, offset, context);
                    }
                    LogosNextState::State51 => {
                        return state51(lex, offset, context);
                    }
                    LogosNextState::State54 => {
                        return state54(lex, offset, context);
                    }
                    LogosNextState::State56 => {
                        return state56(lex, offset, context);
                    }
                    LogosNextState::State57 => {
                        return state57(lex, offset, context);
                    }
                    LogosNextState::State60 => {
                        return state60(lex, offset, context);
                    }
                    LogosNextState::State62 => {
                        return state62(lex, offset, context);
                    }
                    LogosNextState::State63 => {
                        return state63(lex, offset, context);
                    }
                    LogosNextState::___ => {}
                }
                offset -= 1;
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
                if lex.offset() == offset {
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state31<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf6);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state32<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf40);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state33<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b'&') {
                    offset += 1;
                    return state55(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state34<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf17);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state35<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf18);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state36<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (::core::matches!(byte, b'0'..=b'9')) {
                    offset += 1;
                    return state20(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state37<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf38);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state38<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf36);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state39<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf21);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state40<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf37);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state41<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf22);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                #[derive(:: core :: marker :: Copy, :: core :: clone :: Clone)]
                enum LogosNextState {
                    ___,
                    State0,
                    State23,
                    State24,
                }
                const TABLE: [LogosNextState; 256] = {
                    use LogosNextState::*;
                    [
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, State23, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, State24, State24, State24, State24, State24,
                        State24, State24, State24, State24, State24, State24, State24, State24,
                        State24, State24, State24, State24, State24, State24, State24, State24,
                        State24, State24, State24, State24, State24, ___, ___, ___, ___, State24,
                        ___, State24, State24, State24, State24, State24, State24, State24,
                        State24, State24, State24, State24, State24, State24, State24, State24,
                        State24, State24, State24, State24, State24, State24, State24, State24,
                        State24, State24, State24, ___, ___, ___, ___, ___, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0, State0,
                        State0, State0, State0, State0, State0, State0, State0, State0,
                    ]
                };
                offset += 1;
                match TABLE[byte as ::core::primitive::usize] {
                    LogosNextState::State0 => {
                        return state0(lex, offset, context);
                    }
                    LogosNextState::State23 => {
                        return state23(lex, offset, context);
                    }
                    LogosNextState::State24 => {
                        return state24(lex, offset, context);
                    }
                    LogosNextState::___ => {}
                }
                offset -= 1;
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state42<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf39);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b'*') {
                    offset += 1;
                    return state21(lex, offset, context);
                }
                if (byte == b'/') {
                    offset += 1;
                    return state22(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state43<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf24);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b':') {
                    offset += 1;
                    return state9(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state44<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf32);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b'<') {
                    offset += 1;
                    return state5(lex, offset, context);
                }
                if (byte == b'=') {
                    offset += 1;
                    return state6(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state45<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf19);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b'=') {
                    offset += 1;
                    return state3(lex, offset, context);
                }
                if (byte == b'>') {
                    offset += 1;
                    return state4(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state46<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf34);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b'=') {
                    offset += 1;
                    return state2(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state47<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf26);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state48<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf23);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state49<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf15);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state50<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf16);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state51<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf12);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state52<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf11);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state53<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == 10u8) {
                    offset += 1;
                    return state52(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state54<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b'|') {
                    offset += 1;
                    return state61(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state55<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf29);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state56<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf13);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state57<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b'}') {
                    offset += 1;
                    return state58(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state58<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf14);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state59<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (::core::matches!(byte, b'0'..=b'9')) {
                    offset += 1;
                    return state14(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state60<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == 10u8) {
                    offset += 1;
                    return state28(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state61<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf28);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state62<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf27);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b'=') {
                    offset += 1;
                    return state27(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state63<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf10);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if _TABLE_0[byte as ::core::primitive::usize] & 64u8 != 0 {
                    offset += 1;
                    return state25(lex, offset, context);
                }
                if (byte == b'"') {
                    offset += 1;
                    return state26(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state64<'s>(
            lex: &mut _Lexer<'s, Token>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Token, <Token as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (::core::matches!(byte, b'0'..=b'9')) {
                    offset += 1;
                    return state16(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        state30(lex, lex.offset(), _Option::None)
    }
}
fn line_comment(lexer: &mut logos::Lexer<Token>) {
    let rest = lexer.remainder();
    let line = &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
    lexer.bump(line.strip_suffix(b"\r").unwrap_or(line).len());
}
fn block_comment(lexer: &mut logos::Lexer<Token>) -> Token {
    let rest = lexer.remainder();
    let end = memchr::memmem::find(rest, b"*/");
    lexer.bump(end.map_or(rest.len(), |end| end + 2));
    if end.is_some() {
        Token::Comment
    } else {
        Token::UnclosedComment
    }
}
#[doc = " What the text of a template is made of. Every byte belongs to one of these."]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fragment {
    Plain,
    Doubled,
    Interpolation,
    Directive,
    Quote,
    Backslash,
    Newline,
    CarriageReturn,
}
#[automatically_derived]
impl<'s> ::logos::Logos<'s> for Fragment {
    type Error = ();
    type Extras = ();
    type Source = [::core::primitive::u8];
    fn lex(
        lex: &mut ::logos::Lexer<'s, Self>,
    ) -> ::core::option::Option<::core::result::Result<Self, <Self as ::logos::Logos<'s>>::Error>>
    {
        use ::core::option::Option as _Option;
        use ::core::result::Result as _Result;
        use ::logos::Lexer as _Lexer;
        use ::logos::Logos;
        use ::logos::internal::{
            CallbackResult, CallbackRetVal, LexerInternal, SkipResult, SkipRetVal,
        };
        macro_rules! _fast_loop {
            ($ lex : ident , $ test : ident , $ offset : ident) => {
                'fast_loop: {
                    while let _Option::Some(arr) =
                        $lex.read::<&[::core::primitive::u8; 8usize]>($offset)
                    {
                        if $test(arr[0usize]) {
                            $offset += 0usize;
                            break 'fast_loop;
                        }
                        if $test(arr[1usize]) {
                            $offset += 1usize;
                            break 'fast_loop;
                        }
                        if $test(arr[2usize]) {
                            $offset += 2usize;
                            break 'fast_loop;
                        }
                        if $test(arr[3usize]) {
                            $offset += 3usize;
                            break 'fast_loop;
                        }
                        if $test(arr[4usize]) {
                            $offset += 4usize;
                            break 'fast_loop;
                        }
                        if $test(arr[5usize]) {
                            $offset += 5usize;
                            break 'fast_loop;
                        }
                        if $test(arr[6usize]) {
                            $offset += 6usize;
                            break 'fast_loop;
                        }
                        if $test(arr[7usize]) {
                            $offset += 7usize;
                            break 'fast_loop;
                        }
                        $offset += 8usize;
                    }
                    while let _Option::Some(byte) = $lex.read::<::core::primitive::u8>($offset) {
                        if $test(byte) {
                            break 'fast_loop;
                        }
                        $offset += 1;
                    }
                }
            };
        }
        macro_rules! _take_action {
            ($ lex : ident , $ offset : ident , $ context : ident , $ state : ident) => {{
                let action = _get_action($lex, $offset, $context);
                match action {
                    CallbackResult::Emit(tok) => {
                        return _Option::Some(_Result::Ok(tok));
                    }
                    CallbackResult::Skip => {
                        $lex.trivia();
                        $offset = $lex.offset();
                        $context = _Option::None;
                        return state8($lex, $offset, $context);
                    }
                    CallbackResult::Error(err) => {
                        return _Option::Some(_Result::Err(err));
                    }
                    CallbackResult::DefaultError => {
                        return _Option::Some(_Result::Err(_make_error($lex)));
                    }
                }
            }};
        }
        const _TABLE_0: [::core::primitive::u8; 256] = [
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 0u8, 1u8, 1u8, 0u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            0u8, 1u8, 0u8, 0u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 0u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8,
        ];
        #[inline]
        fn _make_error<'s>(lex: &mut _Lexer<'s, Fragment>) -> <Fragment as Logos<'s>>::Error {
            <<Fragment as Logos<'s>>::Error as ::core::default::Default>::default()
        }
        #[inline]
        fn _get_action<'s>(
            lex: &mut _Lexer<'s, Fragment>,
            offset: ::core::primitive::usize,
            context: _Option<LogosLeaf>,
        ) -> CallbackResult<'s, Fragment> {
            match context {
                _Option::None => {
                    lex.end_to_boundary(offset.max(lex.offset() + 1));
                    CallbackResult::Error(_make_error(lex))
                }
                _Option::Some(LogosLeaf::Leaf0) => CallbackResult::Emit(Fragment::Plain),
                _Option::Some(LogosLeaf::Leaf1) => CallbackResult::Emit(Fragment::Doubled),
                _Option::Some(LogosLeaf::Leaf2) => CallbackResult::Emit(Fragment::Doubled),
                _Option::Some(LogosLeaf::Leaf3) => CallbackResult::Emit(Fragment::Interpolation),
                _Option::Some(LogosLeaf::Leaf4) => CallbackResult::Emit(Fragment::Directive),
                _Option::Some(LogosLeaf::Leaf5) => CallbackResult::Emit(Fragment::Quote),
                _Option::Some(LogosLeaf::Leaf6) => CallbackResult::Emit(Fragment::Backslash),
                _Option::Some(LogosLeaf::Leaf7) => CallbackResult::Emit(Fragment::Newline),
                _Option::Some(LogosLeaf::Leaf8) => CallbackResult::Emit(Fragment::CarriageReturn),
            }
        }
        #[derive(:: core :: clone :: Clone, :: core :: marker :: Copy)]
        enum LogosLeaf {
            Leaf0 = 0isize,
            Leaf1 = 1isize,
            Leaf2 = 2isize,
            Leaf3 = 3isize,
            Leaf4 = 4isize,
            Leaf5 = 5isize,
            Leaf6 = 6isize,
            Leaf7 = 7isize,
            Leaf8 = 8isize,
        }
        fn state0<'s>(
            lex: &mut _Lexer<'s, Fragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Fragment, <Fragment as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b'{') {
                    offset += 1;
                    return state13(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state1<'s>(
            lex: &mut _Lexer<'s, Fragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Fragment, <Fragment as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf4);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == 126u8) {
                    offset += 1;
                    return state2(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state2<'s>(
            lex: &mut _Lexer<'s, Fragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Fragment, <Fragment as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf4);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state3<'s>(
            lex: &mut _Lexer<'s, Fragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Fragment, <Fragment as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b'{') {
                    offset += 1;
                    return state9(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state4<'s>(
            lex: &mut _Lexer<'s, Fragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Fragment, <Fragment as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf3);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == 126u8) {
                    offset += 1;
                    return state5(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state5<'s>(
            lex: &mut _Lexer<'s, Fragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Fragment, <Fragment as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf3);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state6<'s>(
            lex: &mut _Lexer<'s, Fragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Fragment, <Fragment as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf7);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state7<'s>(
            lex: &mut _Lexer<'s, Fragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Fragment, <Fragment as Logos<'s>>::Error>> {
            #[inline]
            fn loop_test(byte: ::core::primitive::u8) -> ::core::primitive::bool {
                _TABLE_0[byte as ::core::primitive::usize] & 1u8 == 0
            }
            _fast_loop!(lex, loop_test, offset);
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf0);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state8<'s>(
            lex: &mut _Lexer<'s, Fragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Fragment, <Fragment as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                #[derive(:: core :: marker :: Copy, :: core :: clone :: Clone)]
                enum LogosNextState {
                    ___,
                    State6,
                    State7,
                    State10,
                    State11,
                    State12,
                    State14,
                    State15,
                }
                const TABLE: [LogosNextState; 256] = {
                    use LogosNextState::*;
                    [
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State6, State7, State7, State10, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State11, State7,
                        State12, State14, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State15, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7, State7, State7, State7, State7, State7,
                        State7, State7, State7, State7,
                    ]
                };
                offset += 1;
                match TABLE[byte as ::core::primitive::usize] {
                    LogosNextState::State6 => {
                        return state6(lex, offset, context);
                    }
                    LogosNextState::State7 => {
                        return state7(lex, offset, context);
                    }
                    LogosNextState::State10 => {
                        return state10(lex, offset, context);
                    }
                    LogosNextState::State11 => {
                        return state11(lex, offset, context);
                    }
                    LogosNextState::State12 => {
                        return state12(lex, offset, context);
                    }
                    LogosNextState::State14 => {
                        return state14(lex, offset, context);
                    }
                    LogosNextState::State15 => {
                        return state15(lex, offset, context);
                    }
                    LogosNextState::___ => {}
                }
                offset -= 1;
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
                if lex.offset() == offset {
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state9<'s>(
            lex: &mut _Lexer<'s, Fragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Fragment, <Fragment as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf1);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state10<'s>(
            lex: &mut _Lexer<'s, Fragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Fragment, <Fragment as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf8);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == 10u8) {
                    offset += 1;
                    return state6(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state11<'s>(
            lex: &mut _Lexer<'s, Fragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Fragment, <Fragment as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf5);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state12<'s>(
            lex: &mut _Lexer<'s, Fragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Fragment, <Fragment as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf0);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b'$') {
                    offset += 1;
                    return state3(lex, offset, context);
                }
                if (byte == b'{') {
                    offset += 1;
                    return state4(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state13<'s>(
            lex: &mut _Lexer<'s, Fragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Fragment, <Fragment as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf2);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state14<'s>(
            lex: &mut _Lexer<'s, Fragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Fragment, <Fragment as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf0);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b'%') {
                    offset += 1;
                    return state0(lex, offset, context);
                }
                if (byte == b'{') {
                    offset += 1;
                    return state1(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state15<'s>(
            lex: &mut _Lexer<'s, Fragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<Fragment, <Fragment as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf6);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        state8(lex, lex.offset(), _Option::None)
    }
}
#[doc = " What a JSON string is made of."]
#[derive(Clone, Copy)]
pub(super) enum JsonFragment {
    Plain,
    Escape,
    CodeUnit,
    SurrogatePair,
    Quote,
}
#[automatically_derived]
impl<'s> ::logos::Logos<'s> for JsonFragment {
    type Error = ();
    type Extras = ();
    type Source = [::core::primitive::u8];
    fn lex(
        lex: &mut ::logos::Lexer<'s, Self>,
    ) -> ::core::option::Option<::core::result::Result<Self, <Self as ::logos::Logos<'s>>::Error>>
    {
        use ::core::option::Option as _Option;
        use ::core::result::Result as _Result;
        use ::logos::Lexer as _Lexer;
        use ::logos::Logos;
        use ::logos::internal::{
            CallbackResult, CallbackRetVal, LexerInternal, SkipResult, SkipRetVal,
        };
        macro_rules! _fast_loop {
            ($ lex : ident , $ test : ident , $ offset : ident) => {
                'fast_loop: {
                    while let _Option::Some(arr) =
                        $lex.read::<&[::core::primitive::u8; 8usize]>($offset)
                    {
                        if $test(arr[0usize]) {
                            $offset += 0usize;
                            break 'fast_loop;
                        }
                        if $test(arr[1usize]) {
                            $offset += 1usize;
                            break 'fast_loop;
                        }
                        if $test(arr[2usize]) {
                            $offset += 2usize;
                            break 'fast_loop;
                        }
                        if $test(arr[3usize]) {
                            $offset += 3usize;
                            break 'fast_loop;
                        }
                        if $test(arr[4usize]) {
                            $offset += 4usize;
                            break 'fast_loop;
                        }
                        if $test(arr[5usize]) {
                            $offset += 5usize;
                            break 'fast_loop;
                        }
                        if $test(arr[6usize]) {
                            $offset += 6usize;
                            break 'fast_loop;
                        }
                        if $test(arr[7usize]) {
                            $offset += 7usize;
                            break 'fast_loop;
                        }
                        $offset += 8usize;
                    }
                    while let _Option::Some(byte) = $lex.read::<::core::primitive::u8>($offset) {
                        if $test(byte) {
                            break 'fast_loop;
                        }
                        $offset += 1;
                    }
                }
            };
        }
        macro_rules! _take_action {
            ($ lex : ident , $ offset : ident , $ context : ident , $ state : ident) => {{
                let action = _get_action($lex, $offset, $context);
                match action {
                    CallbackResult::Emit(tok) => {
                        return _Option::Some(_Result::Ok(tok));
                    }
                    CallbackResult::Skip => {
                        $lex.trivia();
                        $offset = $lex.offset();
                        $context = _Option::None;
                        return state2($lex, $offset, $context);
                    }
                    CallbackResult::Error(err) => {
                        return _Option::Some(_Result::Err(err));
                    }
                    CallbackResult::DefaultError => {
                        return _Option::Some(_Result::Err(_make_error($lex)));
                    }
                }
            }};
        }
        const _TABLE_0: [::core::primitive::u8; 256] = [
            0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8,
            0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 0u8, 1u8, 1u8,
            32u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 33u8, 71u8, 71u8,
            71u8, 71u8, 71u8, 71u8, 71u8, 71u8, 75u8, 75u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            75u8, 75u8, 87u8, 23u8, 87u8, 87u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 32u8, 1u8, 1u8, 1u8, 1u8, 75u8,
            107u8, 87u8, 23u8, 87u8, 119u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 33u8, 1u8, 1u8, 1u8,
            33u8, 1u8, 33u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
            1u8, 1u8, 1u8, 1u8, 1u8, 1u8,
        ];
        #[inline]
        fn _make_error<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
        ) -> <JsonFragment as Logos<'s>>::Error {
            <<JsonFragment as Logos<'s>>::Error as ::core::default::Default>::default()
        }
        #[inline]
        fn _get_action<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            offset: ::core::primitive::usize,
            context: _Option<LogosLeaf>,
        ) -> CallbackResult<'s, JsonFragment> {
            match context {
                _Option::None => {
                    lex.end_to_boundary(offset.max(lex.offset() + 1));
                    CallbackResult::Error(_make_error(lex))
                }
                _Option::Some(LogosLeaf::Leaf0) => CallbackResult::Emit(JsonFragment::Plain),
                _Option::Some(LogosLeaf::Leaf1) => CallbackResult::Emit(JsonFragment::Escape),
                _Option::Some(LogosLeaf::Leaf2) => CallbackResult::Emit(JsonFragment::CodeUnit),
                _Option::Some(LogosLeaf::Leaf3) => {
                    CallbackResult::Emit(JsonFragment::SurrogatePair)
                }
                _Option::Some(LogosLeaf::Leaf4) => CallbackResult::Emit(JsonFragment::Quote),
            }
        }
        #[derive(:: core :: clone :: Clone, :: core :: marker :: Copy)]
        enum LogosLeaf {
            Leaf0 = 0isize,
            Leaf1 = 1isize,
            Leaf2 = 2isize,
            Leaf3 = 3isize,
            Leaf4 = 4isize,
        }
        fn state0<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b'u') {
                    offset += 1;
                    return state8(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state1<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            #[inline]
            fn loop_test(byte: ::core::primitive::u8) -> ::core::primitive::bool {
                _TABLE_0[byte as ::core::primitive::usize] & 1u8 == 0
            }
            _fast_loop!(lex, loop_test, offset);
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf0);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state2<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                #[derive(:: core :: marker :: Copy, :: core :: clone :: Clone)]
                enum LogosNextState {
                    ___,
                    State1,
                    State13,
                    State16,
                }
                const TABLE: [LogosNextState; 256] = {
                    use LogosNextState::*;
                    [
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___, ___,
                        ___, ___, State1, State1, State13, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State16, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                        State1, State1, State1, State1, State1, State1, State1, State1, State1,
                    ]
                };
                offset += 1;
                match TABLE[byte as ::core::primitive::usize] {
                    LogosNextState::State1 => {
                        return state1(lex, offset, context);
                    }
                    LogosNextState::State13 => {
                        return state13(lex, offset, context);
                    }
                    LogosNextState::State16 => {
                        return state16(lex, offset, context);
                    }
                    LogosNextState::___ => {}
                }
                offset -= 1;
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
                if lex.offset() == offset {
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state3<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if _TABLE_0[byte as ::core::primitive::usize] & 2u8 != 0 {
                    offset += 1;
                    return state14(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state4<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if _TABLE_0[byte as ::core::primitive::usize] & 2u8 != 0 {
                    offset += 1;
                    return state5(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state5<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if _TABLE_0[byte as ::core::primitive::usize] & 2u8 != 0 {
                    offset += 1;
                    return state6(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state6<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf2);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b'\\') {
                    offset += 1;
                    return state0(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state7<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if _TABLE_0[byte as ::core::primitive::usize] & 4u8 != 0 {
                    offset += 1;
                    return state3(lex, offset, context);
                }
                if _TABLE_0[byte as ::core::primitive::usize] & 8u8 != 0 {
                    offset += 1;
                    return state4(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state8<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b'D') || (byte == b'd') {
                    offset += 1;
                    return state9(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state9<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if _TABLE_0[byte as ::core::primitive::usize] & 16u8 != 0 {
                    offset += 1;
                    return state10(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state10<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if _TABLE_0[byte as ::core::primitive::usize] & 2u8 != 0 {
                    offset += 1;
                    return state11(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state11<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if _TABLE_0[byte as ::core::primitive::usize] & 2u8 != 0 {
                    offset += 1;
                    return state12(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state12<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf3);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state13<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf4);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state14<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if _TABLE_0[byte as ::core::primitive::usize] & 2u8 != 0 {
                    offset += 1;
                    return state15(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state15<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf2);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state16<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if _TABLE_0[byte as ::core::primitive::usize] & 32u8 != 0 {
                    offset += 1;
                    return state17(lex, offset, context);
                }
                if (byte == b'u') {
                    offset += 1;
                    return state18(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state17<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            lex.end(offset);
            context = _Option::Some(LogosLeaf::Leaf1);
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
            } else {
            }
            _take_action!(lex, offset, context, state)
        }
        fn state18<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if (byte == b'D') || (byte == b'd') {
                    offset += 1;
                    return state7(lex, offset, context);
                }
                if _TABLE_0[byte as ::core::primitive::usize] & 64u8 != 0 {
                    offset += 1;
                    return state19(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        fn state19<'s>(
            lex: &mut _Lexer<'s, JsonFragment>,
            mut offset: ::core::primitive::usize,
            mut context: _Option<LogosLeaf>,
        ) -> _Option<_Result<JsonFragment, <JsonFragment as Logos<'s>>::Error>> {
            let other = lex.read::<::core::primitive::u8>(offset);
            if let _Option::Some(byte) = other {
                if _TABLE_0[byte as ::core::primitive::usize] & 2u8 != 0 {
                    offset += 1;
                    return state3(lex, offset, context);
                }
            } else {
                if lex.is_prefix() {
                    lex.end(lex.offset());
                    return _Option::None;
                }
            }
            _take_action!(lex, offset, context, state)
        }
        state2(lex, lex.offset(), _Option::None)
    }
}
