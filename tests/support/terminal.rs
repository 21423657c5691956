//! Runs a command in a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};

pub struct Terminal {
    master: File,
    child: Child,
    screen: Vec<u8>,
}

impl Terminal {
    pub fn start(mut command: Command, columns: u16) -> Self {
        let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        fcntl_setfd(&master, FdFlags::CLOEXEC).and(grantpt(&master)).and(unlockpt(&master)).unwrap();
        let path = ptsname(&master, Vec::new()).unwrap().into_string().unwrap();
        let slave = || File::options().read(true).write(true).open(&path).unwrap();
        let stdin = slave();
        tcsetwinsize(&stdin, Winsize { ws_row: 50, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let child = command.env("TERM", "xterm").stdin(stdin).stdout(slave()).stderr(slave()).spawn().unwrap();
        Self { master: master.into(), child, screen: Vec::new() }
    }

    fn read_more(&mut self) -> bool {
        let mut chunk = [0; 4096];
        let length = self.master.read(&mut chunk).unwrap_or(0);
        self.screen.extend(&chunk[..length]);
        length > 0
    }

    pub fn wait_for(&mut self, text: &str) {
        while !String::from_utf8_lossy(&self.screen).contains(text) {
            assert!(self.read_more(), "{text:?} never appeared:\n{}", String::from_utf8_lossy(&self.screen));
        }
    }

    pub fn type_line(&mut self, line: &str) {
        writeln!(self.master, "{line}").unwrap();
    }

    /// The exit status, and all that was printed.
    pub fn finish(mut self) -> (i32, String) {
        while self.read_more() {}
        (self.child.wait().unwrap().code().unwrap(), String::from_utf8_lossy(&self.screen).into_owned())
    }
}
