// vitest runs TypeScript anew for each test file, also where files share a process. Node would run it once.
import { install } from "./hooks.mjs";

install();
