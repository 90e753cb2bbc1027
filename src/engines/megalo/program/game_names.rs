//! The names of the game's assets, in the order of the numbers that compiled gametypes use.
//! `-` stands for a number that has no name.

pub const OBJECT_TYPES: &str = "
    spartan elite monitor flag bomb ball area stand destination frag_grenade plasma_grenade
    spike_grenade firebomb_grenade dmr assault_rifle plasma_pistol spike_rifle smg needle_rifle
    plasma_repeater energy_sword magnum needler plasma_rifle rocket_launcher shotgun sniper_rifle
    brute_shot beam_rifle spartan_laser gravity_hammer mauler flamethrower missile_pod warthog
    ghost scorpion wraith banshee mongoose chopper prowler hornet stingray heavy_wraith falcon
    sabre sprint_equipment jet_pack_equipment armor_lock_equipment power_fist_equipment
    active_camo_equipment ammo_pack_equipment sensor_pack_equipment revenant pickup
    prototype_covey_sniper territory_static ctf_flag_return_area ctf_flag_spawn_point respawn_zone
    invasion_elite_buy invasion_elite_drop invasion_slayer invasion_spartan_buy
    invasion_spartan_drop invasion_spawn_controller oddball_ball_spawn_point plasma_launcher
    fusion_coil unsc_shield_generator cov_shield_generator initial_spawn_point
    invasion_vehicle_req vehicle_req_floor wall_switch health_station req_unsc_laser req_unsc_dmr
    req_unsc_rocket req_unsc_shotgun req_unsc_sniper req_covy_launcher req_covy_needler
    req_covy_sniper req_covy_sword shock_loadout specialist_loadout assassin_loadout
    infiltrator_loadout warrior_loadout combatant_loadout engineer_loadout infantry_loadout
    operator_loadout recon_loadout scout_loadout seeker_loadout airborne_loadout ranger_loadout
    req_buy_banshee req_buy_falcon req_buy_ghost req_buy_mongoose req_buy_revenant
    req_buy_scorpion req_buy_warthog req_buy_wraith fireteam_1_respawn_zone
    fireteam_2_respawn_zone fireteam_3_respawn_zone fireteam_4_respawn_zone semi soccer_ball
    golf_ball golf_ball_blue golf_ball_red golf_club golf_cup golf_tee dice space_crate
    eradicator_loadout saboteur_loadout grenadier_loadout marksman_loadout flare glow_stick
    elite_shot grenade_launcher phantom_approach hologram_equipment evade_equipment unsc_data_core
    danger_zone teleporter_sender teleporter_reciever teleporter_2way data_core_beam
    phantom_overwatch longsword invisible_cube_of_derek phantom_scenery pelican_scenery phantom
    pelican armory_shelf cov_resupply_capsule covy_drop_pod invisible_marker weak_respawn_zone
    weak_anti_respawn_zone phantom_device resupply_capsule resupply_capsule_open weapon_box
    tech_console_stationary tech_console_wall mp_cinematic_camera invis_cov_resupply_capsule
    cov_power_module flak_cannon dropzone_boundary shield_door_small shield_door_medium
    shield_door_large drop_shield_equipment machinegun machinegun_turret plasma_turret_weapon
    mounted_plasma_turret shade_turret cargo_truck cart_electric forklift military_truck oni_van
    warthog_gunner warthog_gauss_turret warthog_rocket_turret scorpion_infantry_gunner
    falcon_grenadier_left falcon_grenadier_right wraith_infantry_turret land_mine target_laser
    ff_kill_zone ff_plat_1x1_flat shade_anti_air shade_flak shade_plasma killball ff_light_red
    ff_light_blue ff_light_green ff_light_orange ff_light_purple ff_light_yellow ff_light_white
    ff_light_flash_red ff_light_flash_yellow fx_colorblind fx_gloomy fx_juicy fx_nova
    fx_olde_timey fx_pen_and_ink fx_dusk fx_golden_hour fx_eerie ff_grid
    invisible_cube_of_alarming_1 invisible_cube_of_alarming_2 spawning_safe spawning_safe_soft
    spawning_kill spawning_kill_soft package_cabinet cov_powermodule_stand dlc_covenant_bomb
    dlc_invasion_heavy_shield dlc_invasion_bomb_door";

pub const INCIDENTS: &str = "
    kill grenade_kill guardian_kill death assist suicide fell_to_death kill_betrayal melee_kill
    assassination_kill finishing_move_kill terminal_velocity_assassination recharge_health
    wildlife_kill headshot_kill sniper_headshot_kill emp_assist supercombine_kill sniper_kill
    laser_kill rocket_kill shotgun_kill hammer_kill small_arms_kill auto_kill precision_kill
    launcher_kill pistol_kill blamite_kill dmr_kill enemy_vehicle_kill sword_kill airstrike_kill
    airstrike_vehicle_kill sticky_grenade_kill splatter_kill zombie_kill_kill infection_kill
    kill_elite kill_grunt kill_elite_bob kill_enemy_leader kill_enemy_infantry
    kill_enemy_specialist kill_from_the_grave ordnance_kill vehicle_kill shade_aa_kill
    driver_assist_gunner highjack skyjack shotgun_kill_sword killjoy
    survival_wave_completed_deathless survival_wave_completed survival_set_completed
    survival_set_completed_deathless survival_full_round_completed
    survival_full_round_completed_deathless campaign_level_completed flagcarrier_kill
    kill_with_oddball bomb_carrier_kill juggernaut_game_start kill_as_juggernaut juggernaut_new
    juggernaut_kill vip_kill koth_game_start hill_controlled hill_contested hill_controlled_team
    hill_contested_team hill_moved kill_within_hill ball_game_start ball_taken ball_dropped
    ball_taken_team ball_dropped_team ball_spawned ball_reset ball_carrier_kill assault_game_start
    bomb_planted bomb_taken bomb_dropped bomb_armed bomb_reset_neutral bomb_returned bomb_disarmed
    bomb_arming bomb_detonated bomb_reset - - terr_game_start terr_captured terr_contested
    teleporter_used race_game_start rally_game_start checkpoint_reached checkpoint_reached_team
    lap_complete final_lap final_lap_team rocket_race_game_start ctf_game_start ctf_team
    flag_grabbed flag_dropped_neutral flag_dropped flag_grabbed_neutral - - flag_scored
    flag_reset_neutral flag_reset flag_recovered kill_with_flag team_offense team_defense
    headhunter_game_start skulls_taken skulls_scored skulls_dropped skullamanjaro -
    infection_game_start inf_new_alpha inf_new_infection inf_new_zombie inf_last_man
    infection_survivor_win infection_zombie_win stockpile_game_start stock_flags_collected
    stock_flag_reset swat_game_start action_sack_game_start bumper_cars_game_start
    custom_game_start dogfight_game_start fiesta_game_start golf_game_start grifball_game_start
    hogpile_game_start pinata_game_start soccer_game_start - new_juggernaut - - revenge_kill
    close_call opportunist_kill first_blood wingman_spawn sprinting_kill pull_kill perfection
    showstopper yoink second_wind avenged avenger life_saved lifesaver firebird - - -
    extermination multikill_x2 multikill_x3 multikill_x4 multikill_x5 multikill_x6 multikill_x7
    multikill_x8 multikill_x9 multikill_x10 5_in_a_row 10_in_a_row 15_in_a_row 20_in_a_row
    25_in_a_row 30_in_a_row 35_in_a_row 40_in_a_row - assist_5x assist_10x assist_15x wheelman_5x
    wheelman_10x wheelman_15x shotgun_5x shotgun_10x shotgun_15x sniper_5x sniper_10x sniper_15x
    sword_5x sword_10x sword_15x sticky_grenade_5x sticky_grenade_10x sticky_grenade_15x laser_5x
    laser_10x laser_15x gravity_hammer_5x gravity_hammer_10x gravity_hammer_15x splatter_5x
    splatter_10x splatter_15x juggernaut_5x juggernaut_10x juggernaut_15x infection_5x
    infection_10x infection_15x zombie_kill_5x zombie_kill_10x zombie_kill_15x infection_survive
    koth_spree wingman_5x wingman_10x wingman_15x invasion_game_start invasion_game_start_c
    inv_spartan_win inv_spartans_win_rd1 inv_spartans_win_rd2 inv_elite_win inv_elites_win_rd1
    invasion_elites_win_rd2 inv_core_grabbed inv_core_stolen inv_core_dropped inv_core_captured
    inv_core_reset bone_cv_defeat bone_cv_ph1_defeat bone_cv_ph1_intro bone_cv_ph1_victory
    bone_cv_ph2_defeat bone_cv_ph2_victory bone_cv_ph3_victory bone_cv_victory bone_sp_defeat
    bone_sp_ph1_intro bone_sp_ph1_victory bone_sp_ph2_intro bone_sp_ph2_victory bone_sp_ph3_defeat
    bone_sp_ph3_intro bone_sp_ph3_victory isle_cv_defeat isle_cv_ph1_intro isle_cv_ph1_victory
    isle_cv_ph2_intro isle_cv_ph2_victory isle_cv_ph3_defeat isle_cv_ph3_intro isle_cv_ph3_victory
    isle_sp_defeat isle_sp_ph1_defeat isle_sp_ph1_extra isle_sp_ph1_intro isle_sp_ph1_victory
    isle_sp_ph2_defeat isle_sp_ph2_victory isle_sp_ph3_victory isle_sp_victory
    invasion_slayer_start - game_start_slayer team_game_start one_minute_win one_minute_team_win
    half_minute_win half_minute_team_win 30_minutes_remaining 15_minutes_remaining
    5_minutes_remaining 1_minute_remaining 30_seconds_remaining 10_seconds_remaining round_over
    sudden_death game_over gained_lead gained_team_lead lost_lead lost_team_lead tied_leader
    tied_team_leader player_joined player_switched_team player_rejoined player_quit
    player_booted_player respawn_tick respawn_tick_final - - multikill_comm headshot_comm
    spree_comm assist_comm technician_comm wheelman_comm auto_comm small_arms_comm ordnance_comm
    vehicle_comm grenades_comm precision_comm finishing_move_comm cqc_comm set_clear_comm
    deathless_round_comm kill_leader_comm kill_infantry_comm kill_specialist_comm
    destroy_vehicle_comm clear_a_mission_comm campaign_level_completed_deathless
    player_kills_spartan player_kill_spartan_achieve core_killed_achieve m45_elite_pod dmr_acheive
    supercombine_achieve pistol_achieve wingman_achieve 3kiva_clear leg_set_achieve
    2_for_1_achieve cruiser_fast_achieve firebird_achieve tank_survive_achieve race_m20
    race_m20_fast terminal_vel_achieve wildlife_achieve skunked_achieve m52_aa_kill zealot_achieve
    - - dlc_achieve_1 dlc_achieve_2 dlc_achieve_3 dlc_achieve_4 dlc_achieve_5 dlc_achieve_6
    dlc_achieve_7 dlc_achieve_8 dlc_achieve_9 dlc_achieve_10 - survival_welcome survival_new_set
    survival_end_set survival_new_round survival_end_round survival_new_wave survival_end_wave
    survival_bonus_round survival_bonus_lives_awarded survival_bonus_round_over
    survival_awarded_lives survival_awarded_weapon survival_awarded_equipment sur_cla_unsc_start
    sur_cla_unsc_fail sur_gen_unsc_start sur_gen_unsc_fail sur_gen_unsc_win sur_unsc_timeout
    sur_cla_cov_start sur_cla_cov_fail sur_gen_cov_start sur_gen_cov_fail sur_cov_win
    sur_cov_timeout gen_alpha_locked gen_bravo_locked gen_charlie_locked
    survival_generator_destroyed survival_round_over survival_obj_complete survival_obj_failed
    survival_out_of_lives survival_generator_lost survival_alpha_under_attack
    survival_bravo_under_attack survival_charlie_under_attack survival_spartans_win
    survival_elites_win survival_sudden_death_over - hero survival_last_man_standing
    survival_skull_thunderstorm survival_skull_famine survival_skull_tilt survival_skull_mythic
    survival_skull_catch survival_skull_black_eye survival_skull_tough_luck survival_skull_iron
    survival_skull_assassin survival_skull_fog survival_skull_blind survival_skull_superman
    survival_skull_grunt_birthday_party survival_skull_iwhbyd survival_skull_blue
    survival_skull_yellow survival_skull_red survival_skulls_multiple survival_skull_single
    survival_5_lives_left survival_1_life_left survival_0_lives_left survival_game_over
    survival_5_ai_remaining survival_2_ai_remaining survival_1_ai_remaining
    survival_reinforcements survival_skull_all survival_skull_activation_finished
    survival_incredible_round survival_superb_set survival_bonus_information
    survival_next_round_timer survival_next_set_timer survival_bonus_skull_all
    survival_10_in_a_row survival_20_in_a_row survival_30_in_a_row survival_40_in_a_row
    survival_50_in_a_row survival_100_in_a_row survival_500_in_a_row survival_1000_in_a_row
    survival_10_aura survival_20_aura survival_30_aura survival_40_aura survival_50_aura
    survival_100_aura survival_500_aura survival_1000_aura team_generator_kill
    sur_airstrike_refill - - survival_mm_game_complete score_silver score_gold score_onyx
    mm_score_achieve";

pub const SOUNDS: &str = "
    slayer ctf flag_captured flag_dropped flag_recovered flag_reset flag_stolen flag_taken vip
    new_vip vip_killed juggernaut new_juggernaut territories territory_captured territory_lost
    assault bomb_armed bomb_detonated bomb_disarmed bomb_dropped bomb_reset bomb_returned
    bomb_taken infection infected last_man_standing new_zombie oddball ball_spawned ball_taken
    ball_dropped ball_reset king hill_controlled hill_contested hill_moved headhunter stockpile
    race defense offense destination_moved generator_armed core_armed generator_disarmed
    core_disarmed sudden_death game_over bone_cv_defeat bone_cv_ph1_defeat bone_cv_ph1_intro
    bone_cv_ph1_victory bone_cv_ph2_defeat bone_cv_ph2_victory bone_cv_ph3_victory bone_cv_victory
    bone_sp_defeat bone_sp_ph1_intro bone_sp_ph1_victory bone_sp_ph2_intro bone_sp_ph2_victory
    bone_sp_ph3_intro bone_sp_ph3_victory isle_cv_defeat isle_cv_ph1_defeat isle_cv_ph1_intro
    isle_cv_ph2_intro isle_cv_ph2_victory isle_cv_ph3_intro isle_cv_ph3_victory isle_sp_defeat
    isle_sp_ph1_defeat isle_sp_ph1_extra isle_sp_ph1_intro isle_sp_ph1_victory isle_sp_ph2_defeat
    isle_sp_ph2_victory isle_sp_ph3_victory isle_sp_victory bone_sp_ph3_defeat isle_cv_ph3_defeat
    covy_big_win covy_win1 covy_win2 invasion_beginning unsc_big_win unsc_win1 unsc_win2
    power_down reinforcements respawn_tick alpha_under_attack bravo_under_attack
    charlie_under_attack";

pub const WIDGET_ICONS: &str = "
    ctf slayer oddball koth juggernaut territories assault infection vip invasion extermination
    stockpile action_sack race rocket_race grifball soccer headhunter generic_icon_2
    generic_icon_3 generic_icon_4 generic_icon_5 generic_icon_6 generic_icon_7 generic_icon_8
    generic_icon_9 spartan elite offense defense ordnance interface recon retrieve ammunition";

pub const STRING_IDS: &str = "
    mp_boneyard_a_idle_start mp_boneyard_a_fly_in mp_boneyard_a_idle_mid mp_boneyard_a_fly_out
    mp_boneyard_b_fly_in mp_boneyard_b_idle_mid mp_boneyard_b_fly_out mp_boneyard_b_idle_start
    mp_boneyard_a_leave1 mp_boneyard_b_leave1 mp_boneyard_b_pickup mp_boneyard_b_idle_pickup
    mp_boneyard_a mp_boneyard_b default carter jun female male emile player_skull kat minor
    officer ultra space spec_ops general zealot mp jetpack gauss troop rocket fr pl 35_spire_fp
    mp_spire_fp none destroyed damaged no_sideguns grenade multiplayer no_side_turrets no_turrets
    no_chin_gun bed_long bed_long_container bed_long_tanker bed_small bed_small_container
    bed_small_tanker plasma_cannon flak_cannon auto noblade";
