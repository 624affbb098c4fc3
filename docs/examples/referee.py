"""A referee for one match of the `football` scene. Whoever kicks the ball three times running gives away a point.

pip install websockets msgpack
python referee.py ws://127.0.0.1:8080/r/main/ws HOST_KEY
"""

import sys

import msgpack
from websockets.sync.client import connect

MOST_KICKS = 2


def referee(address: str, key: str) -> None:
    # With no name it gets no avatar, and `stream=none` spares it the snapshots.
    with connect(f"{address}?stream=none") as socket:

        def send(**command: object) -> None:
            socket.send(msgpack.packb(command))

        send(type="host", key=key)
        send(type="match", do="start")
        game, kicker, kicks = {}, None, 0
        for message in map(msgpack.unpackb, socket):
            event = message.get("event")
            if message["type"] == "error":
                sys.exit(message["message"])
            elif message["type"] == "game":
                game = message
            elif event == "match" and message["moment"] == "end":
                print("Full time. The winner is", message.get("team", "nobody"))
                return
            elif event == "match":
                kicker = None
            elif event == "struck":
                kicks = kicks + 1 if message.get("player") == kicker else 1
                kicker = message.get("player")  # A computer player has none, and is let off.
                if kicker and kicks > MOST_KICKS:
                    other = next(team["name"] for team in game["teams"] if team["name"] != message["team"])
                    send(type="act", player=kicker, do=[{"say": "Pass the ball, {player}!"}, {"score": other}])


if __name__ == "__main__":
    referee(*sys.argv[1:3])
