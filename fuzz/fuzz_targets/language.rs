//! Checking followed by evaluation, with the evaluator's shortcuts on and off.
#![no_main]

use hclx::{Code, Type, Value};

const IMPURE: [&str; 3] = ["uuid", "timestamp", "bcrypt"];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [quick, plain] = [true, false].map(|shortcuts| {
        let mut session = hclx_fuzz::session("text\x001\x00true", shortcuts);
        session.bind("u", Value::UNKNOWN);
        session.bind("l", Value::unknown(&Type::list(Type::String)));
        session.bind("s", Value::from("secret").sensitive());
        hclx_fuzz::eval(&mut session, text)
            .map(|answer| answer.value)
            .map_err(|error| error.code() == Code::Limit)
    });
    if quick != Err(true) && plain != Err(true) && !IMPURE.iter().any(|name| text.contains(name)) {
        assert_eq!(quick, plain);
    }
});
