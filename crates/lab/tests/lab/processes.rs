use std::{
    path::{Path, PathBuf},
    process::Stdio,
};

use anyhow::{Context, Result};
use lab::Postgres;
use tokio::process::Command;

use crate::support::eventually;

#[tokio::test]
async fn postgres_answers_until_it_is_dropped() -> Result<()> {
    let postgres = Postgres::start().await?;
    let url = postgres.url();
    let query = || Command::new("psql").args([&url, "-Atc", "select 6 * 7"]).output();
    assert_eq!(String::from_utf8(query().await?.stdout)?, "42\n");
    drop(postgres);
    assert!(!query().await?.status.success());
    Ok(())
}

#[tokio::test]
async fn nothing_outlives_a_killed_lab() -> Result<()> {
    let temp = tempfile::tempdir()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_capstan-lab"));
    let mut lab = command.arg("up").env("TMPDIR", temp.path()).stderr(Stdio::null()).kill_on_drop(true).spawn()?;
    let id = lab.id().context("the lab has ended")?;
    let mut children = Vec::new();
    eventually("etcd and two API servers run", async || {
        children = children_of(id)?;
        let names = children.iter().filter_map(|child| std::fs::read_to_string(child.join("comm")).ok());
        Ok(names.filter(|name| ["etcd", "kube-apiserver"].contains(&name.trim())).count() == 3)
    })
    .await?;

    lab.kill().await?;
    // A process that has ended has no program, even while nobody has collected it.
    eventually("they end", async || Ok(children.iter().all(|child| child.join("exe").read_link().is_err()))).await?;
    assert_eq!(temp.path().read_dir()?.count(), 0);
    Ok(())
}

fn children_of(parent: u32) -> Result<Vec<PathBuf>> {
    let is_child = |process: &PathBuf| {
        std::fs::read_to_string(process.join("status"))
            .is_ok_and(|status| status.contains(&format!("\nPPid:\t{parent}\n")))
    };
    Ok(Path::new("/proc").read_dir()?.flatten().map(|entry| entry.path()).filter(is_child).collect())
}
