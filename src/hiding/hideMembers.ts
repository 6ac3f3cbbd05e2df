import type { Members } from '../model/members';
import { DEMO_FILE_NAME } from '../model/snapshot';
import type { StandIns } from './standIns';

export function hideMembers({ name, users, format, mapsAccounts, ignored }: Members, standIns: StandIns): Members {
  const hide = (each: string) => standIns.name(each);
  return {
    name: name === DEMO_FILE_NAME ? name : 'name hidden',
    format,
    mapsAccounts,
    ignored: ignored?.map((each) => ({ name: hide(each.name), user: hide(each.user), why: each.why })),
    users: users.map(({ user, groups, roles, credential, credentials }) => ({
      user: hide(user),
      groups: groups.map(hide),
      roles: roles?.map(hide),
      credential: credential && hide(credential),
      credentials: credentials?.map(hide),
    })),
  };
}
