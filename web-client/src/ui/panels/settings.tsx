import type { Client } from "../../client/client.ts";
import type { RoomStatus, SceneProp } from "../../generated/protocol.ts";
import { FileButton } from "../file-button.tsx";
import { download, openFile } from "../files.ts";
import type { Report } from "../hooks.ts";
import { Versions } from "../versions.tsx";
import { Button, Choice, type Field, Section, Slider, Switch, TextField } from "../widgets.tsx";

interface SettingsProps {
  client: Client;
  scene?: SceneProp;
  switches: Field<boolean>[];
  changeScene(): void;
  report: Report;
}

/** This screen's own settings and, for the host, the room's. */
export function Settings({ client, scene, switches, changeScene, report }: SettingsProps) {
  const { room } = client;
  const save = <Button onClick={() => download(client, "scene", "json").catch(report)}>Save to a file</Button>;
  return (
    <>
      {room?.host && scene && (
        <>
          <Section title="Scene">
            <Forces client={client} scene={scene} />
            <div class="buttons">
              <Button onClick={changeScene}>Change scene</Button>
              <FileButton accept=".json,.toml,image/*" onFile={(file) => openFile(client, file).catch(report)}>
                Open a file
              </FileButton>
              <Button once onClick={() => client.send({ type: "reset" })}>
                Reset
              </Button>
              <Button once onClick={() => client.send({ type: "clear" })}>
                Clear
              </Button>
              {save}
            </div>
          </Section>
          <Guests client={client} room={room} />
        </>
      )}
      <Section title="This screen">
        {switches.map((field) => (
          <Switch key={field.label} {...field} />
        ))}
      </Section>
      {room?.host && <Versions client={client} report={report} />}
      {!room?.host && (
        <Section title="Hosting">
          <p class="note">
            The host sets gravity, changes the scene and can rewind. Pick a scene to host a room of your own.
          </p>
          <div class="buttons">
            <Button onClick={changeScene}>Pick a scene</Button>
            {save}
          </div>
          <TextField
            label="Or enter this room's host key"
            value=""
            onChange={(key) => key && client.useHostKey(key.trim())}
          />
        </Section>
      )}
    </>
  );
}

function Forces({ client, scene: { gravity, wind } }: { client: Client; scene: SceneProp }) {
  return (
    <>
      <Slider
        label="Gravity"
        unit="m/s²"
        min={-10}
        max={25}
        step={0.1}
        value={-gravity[1]}
        onChange={(down) => client.send({ type: "tune", gravity: [gravity[0], -down] })}
      />
      <Slider
        label="Wind"
        unit="m/s"
        min={-20}
        max={20}
        step={0.5}
        value={wind[0]}
        onChange={(across) => client.send({ type: "tune", wind: [across, wind[1]] })}
      />
    </>
  );
}

function Guests({ client, room }: { client: Client; room: RoomStatus }) {
  return (
    <Section title="Guests">
      <Choice<RoomStatus["guests"]>
        label="Guests may"
        value={room.guests}
        onChange={(guests) => client.send({ type: "settings", guests })}
        options={[
          ["watch", "Watch"],
          ["play", "Play"],
          ["build", "Build"],
        ]}
      />
      <Switch
        label="Lock the room"
        value={room.locked}
        onChange={(locked) => client.send({ type: "settings", locked })}
      />
      <Switch
        label="Guests' names and messages"
        value={room.messages}
        onChange={(messages) => client.send({ type: "settings", messages })}
      />
      <Switch
        label="Approve each firework message"
        value={room.approval ?? false}
        onChange={(approval) => client.send({ type: "settings", approval })}
      />
    </Section>
  );
}
