// VS Code drops each link and picture of a README that has no web address, even if its file is in the package, and vsce
// refuses to package such a README. So the extension's page is the README without them.

const PICTURE = /^!\[[^\]]*\]\((?!https:)[^)]*\)\r?\n\s*/gm;
const LINK = /\[([^\]]*)\]\((?!https:|#)[^)]*\)/g;
/** The steps that install the extension, which whoever reads its page does not need. */
const FOR_A_CLONE = /^<!-- clone -->$[^]*?^<!-- \/clone -->\s*/gm;

export const extensionPage = (readme) =>
  readme.replace(FOR_A_CLONE, '').replace(PICTURE, '').replace(LINK, '$1');
