// What one run may do. The page holds a worker to these, whatever the code in it does.

export const SECONDS = 30;
export const CHARACTERS = 50_000;
export const REQUESTS = 100;
