//! `ballroom firework`, and the connection that it shares with `show` and `record`.

use anyhow::Context;
use ballroom_protocol::Color;
use ballroom_protocol::client::{Client, Connect, Stream};
use ballroom_protocol::command::{Command, Launch, Shell};
use ballroom_protocol::scene::Xy;

#[derive(clap::Args)]
pub struct FireworkArgs {
    #[command(flatten)]
    room: Target,
    /// Where it bursts, in metres from the bottom-left corner [default: somewhere in the sky]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = point)]
    at: Option<Xy>,
    /// Its pattern: peony, chrysanthemum, willow, palm, ring, crossette, crackle, strobe, horsetail, comet or heart
    #[arg(long, value_name = "NAME")]
    shell: Option<Shell>,
    /// Its colour, such as gold or '#ff4d5e'
    #[arg(long)]
    color: Option<Color>,
    /// A message to spell in sparks
    #[arg(long)]
    text: Option<String>,
}

#[derive(clap::Args)]
pub struct Target {
    /// The room's page, such as http://127.0.0.1:8080/r/main
    url: String,
    /// The room's host key, which opens a locked room and lifts a guest's quota
    #[arg(long, env = "BALLROOM_HOST_KEY", value_name = "KEY", hide_env_values = true)]
    host_key: Option<String>,
}

impl Target {
    /// The room's address, without any key.
    pub fn page(&self) -> &str {
        self.url.split_once("#key=").map_or(&self.url, |(page, _)| page)
    }

    pub fn options(&self) -> Connect {
        let key = self.url.split_once("#key=").map(|(_, key)| key).or(self.host_key.as_deref());
        key.into_iter().fold(Connect::new(self.page()), Connect::key)
    }

    pub async fn connect(&self, stream: Stream) -> anyhow::Result<Client> {
        self.options().stream(stream).client().await.with_context(|| format!("cannot join {}", self.page()))
    }
}

pub async fn run(FireworkArgs { room, at, shell, color, text }: FireworkArgs) -> anyhow::Result<()> {
    let mut client = room.connect(Stream::None).await?;
    client.request(Command::Firework(Launch { at, shell, color, text, ..Launch::default() })).await?;
    Ok(client.close().await?)
}

fn point(text: &str) -> Result<Xy, &'static str> {
    let parse = |(x, y): (&str, &str)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]);
    text.split_once(',').and_then(parse).ok_or("expected two numbers, such as 16,12")
}
