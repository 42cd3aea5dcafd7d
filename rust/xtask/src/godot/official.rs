//! Downloads the pinned official release, checked against the SHA-512 sums published with it.

use std::env::{self, consts};
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use sha2::{Digest, Sha512};
use ureq::{Agent, Proxy};
use zip::ZipArchive;

use super::locate::cache;

pub const VERSION: &str = "4.6.3";
const RELEASES: &str = "https://github.com/godotengine/godot/releases/download";

pub struct Release {
    url: String,
    folder: PathBuf,
    proxy: Option<Proxy>,
}

impl Release {
    pub fn pinned() -> Result<Self> {
        let releases = env::var("GODOT_MIRROR")
            .ok()
            .filter(|url| !url.is_empty())
            .unwrap_or(RELEASES.into());
        Ok(Self {
            url: format!("{}/{VERSION}-stable", releases.trim_end_matches('/')),
            folder: cache()?.join(format!("godot-{VERSION}")),
            proxy: Proxy::try_from_env(),
        })
    }

    pub fn cached_editor(&self) -> Option<PathBuf> {
        let (_, program) = editor_files(consts::OS, consts::ARCH).ok()?;
        Some(self.folder.join("editor").join(program)).filter(|path| path.is_file())
    }

    pub fn editor(&self) -> Result<PathBuf> {
        let (archive, program) = editor_files(consts::OS, consts::ARCH)?;
        self.fetch(&archive, "editor", &program)
    }

    /// One export template, such as `linux_release.x86_64`. They come together, in about 1 GB.
    pub fn template(&self, name: &str) -> Result<PathBuf> {
        let archive = format!("Godot_v{VERSION}-stable_export_templates.tpz");
        self.fetch(&archive, "export", &format!("templates/{name}"))
    }

    /// The path of `wanted` inside `archive`, unpacked as `name`. Nothing reaches the cache until
    /// it is checked and whole.
    fn fetch(&self, archive: &str, name: &str, wanted: &str) -> Result<PathBuf> {
        let home = self.folder.join(name);
        if !home.join(wanted).is_file() {
            fs::create_dir_all(&self.folder)?;
            let scratch = tempfile::tempdir_in(&self.folder)?;
            let (download, unpacked) = (scratch.path().join(archive), scratch.path().join(name));
            self.download(archive, &download).with_context(|| {
                format!(
                    "cannot get {}/{archive}; install Godot yourself and set GODOT to its path",
                    self.url
                )
            })?;
            ZipArchive::new(File::open(download)?)?.extract(&unpacked)?;
            ensure!(
                unpacked.join(wanted).is_file(),
                "{archive} holds no {wanted}"
            );
            if home.exists() {
                fs::remove_dir_all(&home)?;
            }
            fs::rename(unpacked, &home)?;
        }
        Ok(home.join(wanted))
    }

    fn download(&self, archive: &str, to: &Path) -> Result<()> {
        // It fails only if an earlier download has installed it.
        #[allow(deprecated, reason = "a public download needs no post-quantum secrecy")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let agent: Agent = Agent::config_builder()
            .proxy(self.proxy.clone())
            .timeout_connect(Some(Duration::from_secs(30)))
            .timeout_global(Some(Duration::from_secs(2 * 60 * 60)))
            .build()
            .into();
        let get = |file| {
            agent
                .get(format!("{}/{file}", self.url))
                .call()
                .map(|response| response.into_body())
        };
        let sums = get("SHA512-SUMS.txt")?.read_to_string()?;
        let published =
            published_sum(&sums, archive).context("SHA512-SUMS.txt does not list it")?;

        eprintln!("Downloading {archive}");
        let body = get(archive)?;
        let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left")?;
        let progress = ProgressBar::new(body.content_length().unwrap_or(0)).with_style(style);
        let mut reader = progress.wrap_read(body.into_reader());
        let (mut file, mut hash, mut buffer) = (File::create(to)?, Sha512::new(), vec![0; 1 << 16]);
        while let length @ 1.. = reader.read(&mut buffer)? {
            hash.update(&buffer[..length]);
            file.write_all(&buffer[..length])?;
        }
        progress.finish_and_clear();
        let actual = hex(&hash.finalize());
        ensure!(
            actual.eq_ignore_ascii_case(published),
            "its SHA-512 is {actual}, not the published {published}"
        );
        Ok(())
    }
}

/// The archive's name, and the program inside it.
fn editor_files(os: &str, arch: &str) -> Result<(String, String)> {
    let stem = format!("Godot_v{VERSION}-stable");
    let linux = |arch| {
        (
            format!("{stem}_linux.{arch}.zip"),
            format!("{stem}_linux.{arch}"),
        )
    };
    Ok(match (os, arch) {
        ("linux", "x86_64") => linux("x86_64"),
        ("linux", "aarch64") => linux("arm64"),
        ("windows", "x86_64") => (
            format!("{stem}_win64.exe.zip"),
            format!("{stem}_win64_console.exe"),
        ),
        ("macos", _) => (
            format!("{stem}_macos.universal.zip"),
            "Godot.app/Contents/MacOS/Godot".into(),
        ),
        _ => bail!("cannot fetch Godot for {os} on {arch}; set GODOT to your own build"),
    })
}

fn published_sum<'a>(sums: &'a str, file: &str) -> Option<&'a str> {
    sums.lines().find_map(|line| {
        let (sum, name) = line.split_once(' ')?;
        (name.trim().trim_start_matches('*') == file).then_some(sum)
    })
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Cursor};
    use std::net::TcpListener;
    use std::thread;

    use tempfile::TempDir;
    use zip::write::{SimpleFileOptions, ZipWriter};

    use super::*;

    fn archive() -> (String, Vec<u8>) {
        let (name, program) = editor_files(consts::OS, consts::ARCH).unwrap();
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(
            program,
            SimpleFileOptions::default().unix_permissions(0o755),
        )
        .unwrap();
        zip.write_all(b"the editor").unwrap();
        (name, zip.finish().unwrap().into_inner())
    }

    fn ok(body: &[u8]) -> Vec<u8> {
        let head = format!(
            "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        [head.as_bytes(), body].concat()
    }

    fn sums(name: &str, contents: &[u8]) -> Vec<u8> {
        ok(format!(
            "00  other.zip\n{}  {name}\n",
            hex(&Sha512::digest(contents))
        )
        .as_bytes())
    }

    /// A release on a loopback server that gives these responses in turn, and then goes away.
    fn served(responses: Vec<Vec<u8>>) -> (Release, TempDir) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        thread::spawn(move || {
            for response in responses {
                let (mut stream, _) = listener.accept().unwrap();
                BufReader::new(&stream)
                    .lines()
                    .map_while(Result::ok)
                    .find(String::is_empty);
                stream.write_all(&response).unwrap();
            }
        });
        let cache = TempDir::new().unwrap();
        (
            Release {
                url,
                folder: cache.path().into(),
                proxy: None,
            },
            cache,
        )
    }

    fn refusal(responses: Vec<Vec<u8>>) -> String {
        let (release, cache) = served(responses);
        let error = release.editor().unwrap_err();
        assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 0);
        format!("{error:#}")
    }

    #[test]
    fn a_release_is_fetched_once_through_a_redirect() {
        let (name, zip) = archive();
        let moved = b"HTTP/1.1 302 Found\r\nLocation: /asset\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
        let (release, _cache) = served(vec![sums(&name, &zip), moved.into(), ok(&zip)]);
        assert_eq!(release.cached_editor(), None);
        let program = release.editor().unwrap();
        assert_eq!(fs::read(&program).unwrap(), b"the editor");
        #[cfg(unix)]
        assert_ne!(
            std::os::unix::fs::MetadataExt::mode(&program.metadata().unwrap()) & 0o100,
            0
        );
        assert_eq!(release.editor().unwrap(), program);
        assert_eq!(release.cached_editor(), Some(program));
    }

    #[test]
    fn a_download_with_the_wrong_sum_is_refused() {
        let (name, zip) = archive();
        assert!(refusal(vec![sums(&name, b"other"), ok(&zip)]).contains("not the published"));
    }

    #[test]
    fn a_download_with_no_published_sum_is_refused() {
        assert!(refusal(vec![sums("another.zip", b"")]).contains("does not list it"));
    }

    #[test]
    fn a_missing_or_cut_download_leaves_nothing_behind() {
        let (name, zip) = archive();
        let missing = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n";
        assert!(refusal(vec![sums(&name, &zip), missing.into()]).contains("404"));
        let mut cut = ok(&zip);
        cut.truncate(cut.len() - 10);
        assert!(refusal(vec![sums(&name, &zip), cut]).contains("set GODOT"));
    }
}
