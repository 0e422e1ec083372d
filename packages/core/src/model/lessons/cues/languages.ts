import { de } from "./de.ts";
import { en } from "./en.ts";
import { es } from "./es.ts";
import { fr } from "./fr.ts";
import { ja } from "./ja.ts";
import { ko } from "./ko.ts";
import { pt } from "./pt.ts";
import { ru } from "./ru.ts";
import type { Language } from "./table.ts";
import { zh } from "./zh.ts";

export const LANGUAGES: readonly Language[] = [en, zh, ja, ko, de, es, fr, pt, ru];
