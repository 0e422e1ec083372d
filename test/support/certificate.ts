import { execFileSync } from "node:child_process";
import type { Folder } from "./sandbox.ts";

/** A self-signed certificate for 127.0.0.1. `env` makes a new process trust it. */
export function loopbackCertificate(folder: Folder) {
  const request =
    "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", request.split(" "), { cwd: folder.dir, stdio: "pipe" });
  return { cert: folder.read("cert"), key: folder.read("key"), env: { NODE_EXTRA_CA_CERTS: folder.path("cert") } };
}
