//! The reader of a plugin's results. The input is a type as JSON, a newline, and MessagePack.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
    if let (Some(Ok(ty)), Some(msgpack)) = (parts.next().map(str::from_utf8), parts.next())
        && let Some((value, declared)) = hclx::decode_plugin_result(ty, msgpack)
    {
        assert!(value.fits(&declared), "{value} is no {declared}");
    }
});
