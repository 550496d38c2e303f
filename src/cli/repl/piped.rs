//! Entries from a pipe or a file: no prompt, no colour and no history.

use std::io::{self, BufRead, BufReader, BufWriter, Read, StdoutLock, Write};
use std::time::{Duration, Instant};

use hclx::{Code, Diagnostic, Error, Fault, Limits, Source};

use super::console::{Console, Output, Reply};
use super::entry::Gatherer;
use crate::cli::{Failure, Outcome};

/// How often results are flushed and their reader is looked for, while entries keep coming.
const LOOK_INTERVAL: Duration = Duration::from_millis(50);

/// Answers every entry, and fails at the end if any of them did.
pub(super) fn run(console: &mut Console<'_>) -> Outcome {
    console.options.report(&console.workspace.problems());
    let mut pipe = Pipe {
        console,
        out: BufWriter::new(io::stdout().lock()),
        gatherer: Gatherer::default(),
        lines_read: 0,
        first_line: 1,
        has_failed: false,
        has_quit: false,
        last_look: Instant::now(),
    };
    let outcome = pipe.read(BufReader::new(io::stdin().lock()));
    pipe.out.flush()?;
    outcome.and(if pipe.has_failed { Err(Failure::Reported) } else { Ok(()) })
}

struct Pipe<'a, 'options> {
    console: &'a mut Console<'options>,
    out: BufWriter<StdoutLock<'static>>,
    gatherer: Gatherer,
    lines_read: usize,
    /// The line on which the current entry starts.
    first_line: usize,
    has_failed: bool,
    has_quit: bool,
    last_look: Instant,
}

impl Pipe<'_, '_> {
    fn read(&mut self, mut input: BufReader<impl Read>) -> Outcome {
        let limits = *self.console.options.engine.limits();
        // A byte order mark starts a saved file, whose lines can only be told apart once it is decoded.
        if encoding_rs::Encoding::for_bom(input.fill_buf()?).is_some() {
            self.take(&Source::read("<stdin>", &mut input, &limits)?)?;
        }
        let mut line = Vec::new();
        while !self.has_quit {
            // The writer may be waiting for an answer before it writes more.
            if !input.buffer().contains(&b'\n') {
                self.out.flush()?;
            }
            line.clear();
            let room = limits.source_size.saturating_sub(self.gatherer.pending().map_or(0, str::len));
            match input.by_ref().take((room as u64).saturating_add(1)).read_until(b'\n', &mut line)? {
                0 => break,
                // Where an entry ends that is too long to be read, nothing can tell.
                length if length > room => return Err(too_long(&self.origin(), &limits)),
                _ => match Source::decode(self.origin(), &line) {
                    Ok(line) => self.take(&line)?,
                    Err(error) => self.refuse(error)?,
                },
            }
        }
        self.gatherer.take().map_or(Ok(()), |unfinished| self.answer(&unfinished))
    }

    fn take(&mut self, lines: &Source) -> Outcome {
        for line in lines.text().lines() {
            self.lines_read += 1;
            if let Some(entry) = self.gatherer.push_line(line) {
                self.answer(&entry)?;
            }
        }
        Ok(())
    }

    /// Gives up the entry of a line that is not text.
    fn refuse(&mut self, error: Diagnostic) -> Outcome {
        self.lines_read += 1;
        self.gatherer.take();
        self.show(Error::from(error).into())
    }

    fn answer(&mut self, entry: &str) -> Outcome {
        if self.has_quit {
            return Ok(());
        }
        if self.last_look.elapsed() > LOOK_INTERVAL {
            self.last_look = Instant::now();
            self.out.flush().and_then(|()| expect_reader())?;
        }
        let reply = self.console.answer(&self.origin(), entry);
        self.show(reply)
    }

    fn show(&mut self, Reply { output, diagnostics, source, .. }: Reply) -> Outcome {
        self.first_line = self.lines_read + 1;
        match output {
            Output::Nothing => {}
            // OpenTofu's console does the same.
            Output::Blank => writeln!(self.out)?,
            Output::Code(text) | Output::Prose(text) => writeln!(self.out, "{text}")?,
            Output::Loaded => self.report(&self.console.workspace.problems(), None)?,
            Output::Quit => self.has_quit = true,
        }
        self.has_failed |= diagnostics.iter().any(Diagnostic::is_error);
        self.report(&diagnostics, source)
    }

    /// What diagnostics call the current entry.
    fn origin(&self) -> String {
        format!("<input at line {}>", self.first_line)
    }

    /// Shows diagnostics after the results that came before them.
    fn report(&mut self, diagnostics: &[Diagnostic], source: Option<Source>) -> Outcome {
        if !diagnostics.is_empty() {
            self.out.flush()?;
            self.console.options.report_run(diagnostics, source.as_slice());
        }
        Ok(())
    }
}

/// Fails if standard output is a pipe whose reader has gone. Entries that print nothing would never tell.
fn expect_reader() -> io::Result<()> {
    #[cfg(unix)]
    {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        let stdout = io::stdout();
        let mut watched = [PollFd::new(&stdout, PollFlags::OUT)];
        if poll(&mut watched, Some(&Timespec::default())).is_ok()
            && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
        {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
    }
    Ok(())
}

fn too_long(origin: &str, limits: &Limits) -> Failure {
    Fault::new(Code::Limit, "an entry is larger than the limit on a source's size")
        .detail(format_args!("{origin} goes on for more than {} bytes", limits.source_size))
        .help("raise the limit with --max-source-size")
        .into()
}
