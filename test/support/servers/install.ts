// Installs the servers ahead of the tests, so that a machine that cannot get them fails early and says why.
import { dockerAnswers } from "./docker.ts";
import { findProgram, PROGRAMS, type Program } from "./programs.ts";

for (const program of Object.keys(PROGRAMS) as Program[]) {
  console.log(`${program}: ${dockerAnswers() ? PROGRAMS[program].image : await findProgram(program)}`);
}
console.log(`pwsh: ${await findProgram("pwsh")}`);
