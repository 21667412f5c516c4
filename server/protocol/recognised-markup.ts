/** The language server's request, without parameters, for the text that lists the markup it has recognised. */
export const RECOGNISED_MARKUP = 'gpuZones/recognisedMarkup';
