import { render } from "preact";
import { ControllerHandle } from "../controller-handle.ts";
import { Controller } from "../ui/controller/controller.tsx";
import { identity, remember } from "../ui/identity.ts";
import { followVisibility } from "../visibility.ts";

const controller = new ControllerHandle(location.href, identity());
remember(controller.client);
followVisibility(controller, document.documentElement);
Object.assign(window, { ballroom: controller });
render(<Controller controller={controller} />, document.body);
