import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { hasShot } from "../input/tools/aim.ts";
import { propsOf, sceneOf } from "../motion/interpolated-frame.ts";
import type { RoomView } from "../room-view.ts";
import { Sound } from "../sound.ts";
import { ApprovalNotice } from "./approval.tsx";
import { Display, enterFullScreen } from "./display.tsx";
import { EventLog } from "./event-log.tsx";
import { openFile } from "./files.ts";
import { Gallery } from "./gallery.tsx";
import { MatchBanner, Scoreboard } from "./game/scoreboard.tsx";
import { useLiveClient, useProblem, useSignal, useTemporary, useWindowEvent } from "./hooks.ts";
import { lazy } from "./lazy.tsx";
import { noteVisit, titleOf } from "./my-rooms.ts";
import { Announcement, ConnectionNotice, LoadNotice, ProblemNotice, RewoundNotice, SpeedNotice } from "./notices.tsx";
import { Panel } from "./panels/panel.tsx";
import { People } from "./panels/people.tsx";
import { Settings } from "./panels/settings.tsx";
import { Share } from "./panels/share.tsx";
import { Readout } from "./readout.tsx";
import { RoomCanvas, ZoomButton } from "./room-canvas.tsx";
import { SceneControls } from "./scene-controls.tsx";
import { TouchControls } from "./steering-buttons.tsx";
import { Toolbar } from "./toolbar.tsx";
import { type PanelName, TopBar } from "./top-bar.tsx";
import { UndoOffer } from "./versions.tsx";

// Each is a script of its own, which is loaded when it is first opened.
const LazyLab = lazy("The Lab", async () => (await import("./lab/lab.tsx")).Lab);
const LazyShowPanel = lazy("The show editor", async () => (await import("./show/show-panel.tsx")).ShowPanel);

const TIP_MS = 5000;
const MAX_CONTROLS_DELAY_MS = 400;

/** Everything on the viewer's page: the room, and the controls round it. */
export function Viewer({ room }: { room: RoomView }) {
  const { client } = room;
  useLiveClient(client);
  const [panel, setPanel] = useState<PanelName>();
  const [gallery, setGallery] = useState<{ here: boolean }>();
  const [display, setDisplay] = useDisplayMode();
  const [readout, setReadout] = useState(false);
  const [labHasTool, setLabHasTool] = useState(false);
  const [sound, setSound] = useState<Sound>();
  const [tip, say] = useTemporary<string>(TIP_MS);
  const [problem, report] = useProblem(client);
  const scene = client.frame && sceneOf(client.frame.props);
  const title = titleOf(client);

  // A word of dots can be read, and a shot aimed, only when all of it is in view.
  const isAimed = client.frame && hasShot(client.frame.looks);
  const startsWhole = display || isAimed || (client.frame && propsOf(client.frame.props, "dots").length > 0);
  useLayoutEffect(() => {
    room.renderer.camera.firstFraming = startsWhole ? "whole" : "auto";
  }, [room, startsWhole]);
  useSignal(room.drawn, (frame) => sound?.follow(frame));
  useEffect(() => () => sound?.close(), [sound]);
  useEffect(() => {
    document.title = title === "Ballroom" ? title : `${title} · Ballroom`;
  }, [title]);
  useWindowEvent("dragover", (event) => event.preventDefault());
  useWindowEvent("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    openFile(client, file).catch(report);
  });
  useWindowEvent("keydown", ({ key, ctrlKey, metaKey, shiftKey, target }) => {
    if (key === "Escape" && !gallery) setPanel(undefined);
    const isUndo = key === "z" && (ctrlKey || metaKey) && !shiftKey && !(target instanceof HTMLInputElement);
    if (isUndo && client.may("build")) room.send({ type: "undo" });
  });

  const soundSwitch = {
    label: "Sound",
    value: !!sound,
    onChange: (on: boolean) => setSound(on ? new Sound(client) : undefined),
  };
  const switches = [soundSwitch, { label: "Status readout", value: readout, onChange: setReadout }];
  // Turning messages off empties the lists that still hold guests' names.
  const moderation = `messages ${client.room?.messages}`;
  const showsControls = useAfterFirstFrame(room) && !display && !client.refusal;
  return (
    <div class={`viewer ${display ? "display" : ""} ${showsControls && panel ? `with-${panel.toLowerCase()}` : ""}`}>
      <main>
        {showsControls && (
          <TopBar
            client={client}
            title={title}
            panel={panel}
            toggle={(name) => setPanel(name === panel ? undefined : name)}
            openGallery={() => setGallery({ here: false })}
          />
        )}
        <RoomCanvas room={room} title={title} hint={scene?.hint} />
        <div class="above">
          <ZoomButton room={room} offersFill={showsControls} />
          <div class="notices">
            <Scoreboard client={client} inert={display} />
            {showsControls && (
              <p class="hint" dir="auto" aria-live="polite">
                <span key={tip || scene?.hint}>{tip || scene?.hint}</span>
              </p>
            )}
            {isAimed && <p class="pill note sideways">Turn your phone for a larger view</p>}
            {showsControls && <SceneControls client={client} report={report} />}
            {showsControls && <UndoOffer client={client} />}
            {showsControls && <ApprovalNotice client={client} />}
            {showsControls && panel !== "Show" && !!client.room?.waiting && (
              <p class="pill offer">
                Messages to approve: {client.room.waiting}
                <button type="button" onClick={() => setPanel("Show")}>
                  Review
                </button>
              </p>
            )}
            <Announcement client={client} />
            <SpeedNotice client={client} />
            {showsControls && <RewoundNotice client={client} />}
            <LoadNotice client={client} />
            <ConnectionNotice client={client} />
            <ProblemNotice problem={problem} />
          </div>
        </div>
        <MatchBanner client={client} inert={display} />
        <div class="below">
          <div class="status">
            {showsControls && <EventLog key={moderation} client={client} />}
            {readout && <Readout room={room} />}
          </div>
          {showsControls && <TouchControls client={client} steering={room.steering} />}
          {showsControls && !labHasTool && (
            <Toolbar room={room} say={say} report={report} isLabOpen={panel === "Lab"} />
          )}
        </div>
        {display && !client.refusal && (
          <Display
            client={client}
            sound={soundSwitch}
            toggleShow={() => setPanel(panel === "Show" ? undefined : "Show")}
            leave={() => setDisplay(false)}
          />
        )}
      </main>
      {panel && (showsControls || (display && panel === "Show")) && (
        <Panel key={panel} title={panel} close={() => setPanel(undefined)}>
          {panel === "People" && <People key={moderation} client={client} />}
          {panel === "Share" && <Share client={client} display={() => setDisplay(true)} />}
          {panel === "Lab" && scene && <LazyLab room={room} scene={scene} report={report} setHasTool={setLabHasTool} />}
          {panel === "Show" && (
            <LazyShowPanel room={room} report={report} stepAside={display ? () => setPanel(undefined) : undefined} />
          )}
          {panel === "Settings" && (
            <Settings
              client={client}
              scene={scene}
              switches={switches}
              changeScene={() => setGallery({ here: !!client.room?.host })}
              report={report}
            />
          )}
        </Panel>
      )}
      {gallery && (
        <Gallery
          client={client}
          here={gallery.here}
          noteVisit={() => noteVisit(room)}
          close={() => setGallery(undefined)}
        />
      )}
    </div>
  );
}

/** Laying out the controls and loading their fonts would hold up the room, so they wait for it, but not for long. */
function useAfterFirstFrame(room: RoomView): boolean {
  const [isAfter, setAfter] = useState(false);
  useSignal(room.drawn, () => isAfter || setTimeout(setAfter, 0, true));
  useEffect(() => void setTimeout(setAfter, MAX_CONTROLS_DELAY_MS, true), []);
  return isAfter;
}

/** Display mode is `?display` in the address, so that a big screen can be pointed straight at it. */
function useDisplayMode(): [boolean, (on: boolean) => void] {
  const [display, setDisplay] = useState(new URLSearchParams(location.search).has("display"));
  return [
    display,
    (on) => {
      history.replaceState(null, "", location.pathname + (on ? "?display" : ""));
      if (on) enterFullScreen();
      else if (document.fullscreenElement) void document.exitFullscreen();
      setDisplay(on);
    },
  ];
}
