import { render } from "preact";
import { Controller } from "../controller.ts";
import { followSight } from "../sight.ts";
import { identity, remember } from "../ui/identity.ts";
import { Remote } from "../ui/remote/remote.tsx";

const controller = new Controller(location.href, identity());
remember(controller.client);
followSight(controller, document.documentElement);
Object.assign(window, { ballroom: controller });
render(<Remote controller={controller} />, document.body);
