use std::fmt;

/// Text that refuses to grow past a size, so that writing out a huge value stops early.
pub(crate) struct Bounded {
    text: String,
    limit: usize,
}

impl Bounded {
    /// What `write` writes, unless that is more than `limit` bytes.
    pub fn within(limit: usize, write: impl FnOnce(&mut Self) -> fmt::Result) -> Option<String> {
        let mut bounded = Self { text: String::new(), limit };
        write(&mut bounded).ok().map(|()| bounded.text)
    }

    /// Makes room for about `bytes`, so that a large text is not copied as it grows.
    pub fn reserve(&mut self, bytes: usize) {
        self.text.reserve(bytes.min(self.limit).min(16 << 20));
    }

    /// The first `limit` bytes of what `write` writes, with an ellipsis if there is more.
    pub fn excerpt(limit: usize, write: impl FnOnce(&mut Self) -> fmt::Result) -> String {
        let mut bounded = Self { text: String::new(), limit };
        if write(&mut bounded).is_err() {
            bounded.text.push('…');
        }
        bounded.text
    }

    #[cold]
    fn overflow(&mut self, piece: &str, room: usize) -> fmt::Result {
        self.text.push_str(&piece[..piece.floor_char_boundary(room)]);
        Err(fmt::Error)
    }
}

impl fmt::Write for Bounded {
    #[inline(always)]
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        let room = self.limit - self.text.len();
        if piece.len() > room {
            return self.overflow(piece, room);
        }
        self.text.push_str(piece);
        Ok(())
    }
}
