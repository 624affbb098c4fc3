"""A bot that adds a ball, keeps it in the air for three kicks, and prints what happens in the room.

pip install websockets msgpack
python juggler.py ws://127.0.0.1:8080/r/main/ws
"""

import sys

import msgpack
from websockets.sync.client import connect

KICKS = 3


def juggle(address: str) -> None:
    # A big room's state is larger than the megabyte that websockets allows by default.
    with connect(f"{address}?stream=plain&name=Juggler", max_size=None) as socket:

        def send(**command: object) -> None:
            socket.send(msgpack.packb(command))

        def receive(kind: str) -> dict:
            while True:
                message = msgpack.unpackb(socket.recv())
                if message["type"] == kind:
                    return message
                if message["type"] == "error":
                    sys.exit(message["message"])
                if message["type"] == "event":
                    print(message)

        width, height = receive("room")["size"]
        body = {"shape": {"circle": 0.5}, "position": [width / 2, height * 0.8], "color": "gold"}
        send(type="spawn", body=body, seq=1)  # A command with a `seq` gets an `ok`.
        ball = receive("ok")["id"]

        def climb() -> float:
            """The ball's upward speed in the next state."""
            return next((body["velocity"][1] for body in receive("state")["bodies"] if body["id"] == ball), 0)

        for kick in range(1, KICKS + 1):
            while climb() > -2:
                pass
            send(type="edit", id=ball, velocity=[0, 3])
            while climb() < 0:
                pass
            print("kick", kick)

        send(type="remove", id=ball, seq=2)
        receive("ok")


if __name__ == "__main__":
    juggle(sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:8080/r/main/ws")
