/** A weightless room with these bodies in it. */
export const space = (bodies, world = {}) => ({ world: { size: [32, 18], gravity: [0, 0], ...world }, bodies });

export const ball = (position, more = {}) => ({ shape: { circle: 1 }, position, ...more });
