import { CLIENTS, installClient } from "./install.ts";

for (const client of CLIENTS) console.log(await installClient(client));
