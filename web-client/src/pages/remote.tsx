import { render } from "preact";

render(<h1>Ballroom</h1>, document.body);
