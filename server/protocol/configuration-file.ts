export const CONFIGURATION_FILE = '.gpu-zones.json';
