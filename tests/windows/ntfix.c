/* Stands between zig.exe and Wine's ntdll, for three things that Windows has and Wine 8 lacks. */

#define NOT_IMPLEMENTED 0xC0000002UL
#define INVALID_PARAMETER 0xC000000DUL
#define READ_ATTRIBUTES 0x80
#define SHARE_ALL 7
#define BASIC_INFORMATION 4
#define BASIC_INFORMATION_SIZE 40

unsigned long NtSetInformationFile(void *, void *, void *, unsigned long, int);
unsigned long NtQueryInformationFile(void *, void *, void *, unsigned long, int);
unsigned long NtOpenFile(void **, unsigned long, void *, void *, unsigned long, unsigned long);
unsigned long NtClose(void *);

/* Zig locks the files of its cache. Only one zig runs at a time here, so no lock is needed. */
unsigned long skip_lock(void) { return 0; }

/* When the newer ways to rename and delete a file are invalid, zig uses the older ones. */
unsigned long set_information(void *file, void *result, void *data, unsigned long size, int kind) {
    unsigned long status = NtSetInformationFile(file, result, data, size, kind);
    return status == NOT_IMPLEMENTED ? INVALID_PARAMETER : status;
}

/* Wine finds no file whose name is given relative to an open folder, unless the file is opened. */
unsigned long query_attributes(void *name, void *data) {
    void *file, *result[2];
    unsigned long status = NtOpenFile(&file, READ_ATTRIBUTES, name, result, SHARE_ALL, 0);
    if (status != 0) return status;
    status = NtQueryInformationFile(file, result, data, BASIC_INFORMATION_SIZE, BASIC_INFORMATION);
    NtClose(file);
    return status;
}

int DllMainCRTStartup(void) { return 1; }
